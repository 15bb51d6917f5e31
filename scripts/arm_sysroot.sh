#!/usr/bin/env bash
# arm_sysroot.sh FOLDER PACKAGE...: unpacks Debian's AArch64 packages, and all that they depend on,
# into FOLDER. apt works on lists of its own there, so the machine's packages are left alone.
set -euo pipefail
root=$(realpath -m "$1")
shift
[[ $(cat "$root/packages" 2>/dev/null) == "$*" ]] && exit
mkdir -p "$root"/apt/{lists,archives}/partial
touch "$root/apt/status"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Debug::NoLocking=true
  -o APT::Sandbox::User="$(id -un)" -o Dir::State="$root/apt" -o Dir::State::status="$root/apt/status"
  -o Dir::Cache="$root/apt")
"${apt[@]}" update
"${apt[@]}" install --yes --download-only --no-install-recommends "$@"
for package in "$root"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done
find "$root" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
  ln -sfnr "$root$(readlink "$link")" "$link"
done
echo "$*" >"$root/packages"
