# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that ./dev installs, by purpose. GCC 16 and CMake 4.4 must be there already.

build_packages=(
  ninja-build ccache pkg-config
  libboost-dev libcli11-dev libcsv-dev libeigen3-dev libfmt-dev libhwy-dev libjs-dygraphs
  node-dagre-layout
  libsndfile1-dev libsoxr-dev libyaml-cpp-dev nlohmann-json3-dev portaudio19-dev
  libflac-dev libmpg123-dev libogg-dev libopus-dev libsamplerate0-dev libvorbis-dev
)
test_packages=(
  catch2 pybind11-dev python3-dev python3-numpy python3-pytest python3-distributed python3-pandas
  python3-jsonschema python3-yaml python3-selenium chromium chromium-driver firefox-esr poppler-utils
  pulseaudio pulseaudio-utils libasound2-plugins sox graphviz
  flac lame mpg123 opus-tools vorbis-tools qemu-user
)
install_packages=(git file dpkg-dev python3-pip python3-setuptools python3-venv python3-wheel)
lint_packages=(git clang-22 clang-format-22 clang-tidy-22 black flake8 mypy shellcheck)
bench_packages=(libliquid-dev libspeexdsp-dev)
fuzz_packages=(clang-22 libclang-rt-22-dev)

# Their latest releases, from conda-forge.
conda_packages=(
  libboost-devel catch2 cli11 eigen fmt libhwy nlohmann_json yaml-cpp
  libsndfile libflac mpg123 libogg libopus libvorbis soxr portaudio
)

need() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so install the equivalents of these yourself: $*" >&2
    return
  fi
  local package absent=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      absent+=("$package")
  done
  ((${#absent[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${absent[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${absent[@]}" >&2
}

# conda_environment FOLDER PACKAGE... installs from conda-forge, unless just that has been done.
conda_environment() {
  local folder=$1
  shift
  [[ -f $folder/packages && $(<"$folder/packages") == "$*" ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba; install it first." >&2
    return 1
  fi
  rm -rf "$folder"
  micromamba create --yes --log-level error --prefix "$(realpath -m "$folder")" \
    --override-channels --channel conda-forge "$@" >/dev/null
  echo "$*" >"$folder/packages"
}
