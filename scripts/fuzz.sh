#!/usr/bin/env bash
# fuzz.sh TARGET SECONDS: runs one fuzz target from its seeds. Findings land in build/fuzz/TARGET.
set -euo pipefail
root=$PWD
mkdir -p "build/fuzz/$1/corpus"
cd "build/fuzz/$1"
case $1 in
  graph) cp "$root"/graphs/*/*.yaml corpus ;;
  table) head -n 20 "$root/data/tanks.csv" | tee corpus/plain | tr ',.' ';,' >corpus/continental ;;
  state) tail -c +24 "$root/tests/fixtures/state/version1.state" | head -c -8 >corpus/body ;;
  control) echo '{"node": "p", "parameter": "step", "value": 0.5}' >corpus/set ;;
  lossless) cp "$root"/tests/fixtures/lossless/*.ffl corpus ;;
esac
if "../bin/fuzz_$1" -max_total_time="$2" -timeout=20 -rss_limit_mb=4096 corpus >log 2>&1; then
  echo "$1: $(tail -n 1 log)"
else
  tail -n 60 log
  exit 1
fi
