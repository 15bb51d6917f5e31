#!/usr/bin/env bash
# tidy.sh FILE...: runs clang-tidy on sources of one folder, as one translation unit. Nearly all of
# its time goes on library headers, which are thus read once.
set -euo pipefail
flags=(
  -DHWY_COMPILE_ONLY_STATIC # a kernel's source is the same for every instruction set
  "--gcc-install-dir=$(dirname "$(g++ -print-libgcc-file-name)")" # the build's standard library
)
if grep -q 'Registration<' "$@"; then # every node's file has a variable of this name
  flags+=(-includeboost/config.hpp '-Dregistration=BOOST_JOIN(registration,__COUNTER__)' -Wno-c2y-extensions)
fi
for file in "${@:2}"; do flags+=("-include$PWD/$file"); done
clang-tidy-22 -p build/lint --quiet --checks=-bugprone-suspicious-include "$1" \
  "${flags[@]/#/--extra-arg=}" 2>&1 | sed '/ generated\.$/d'
