#!/usr/bin/env bash
# Puts a program that Debian lacks into DIR/bin, unless it is already on PATH.
# Debian's elan is only unpacked, into DIR/debian-elan: once installed, its `lean` would hide any other.
# usage: install-tool.sh lean|actionlint|debian-elan DIR
set -euo pipefail
tool=$1
tools=$2
! command -v "$tool" >/dev/null && [[ ! -d $tools/$tool/usr ]] || exit 0
mkdir -p "$tools/bin"

# Only the named programs are linked: Lean's package also holds a C compiler, which must not shadow ours.
from_conda_forge() {
  micromamba create --quiet --yes --prefix "$tools/$tool" --channel conda-forge "$1"
  for program in "${@:2}"; do ln -sf "$tools/$tool/bin/$program" "$tools/bin/"; done
}

install_lean() {
  local toolchain
  toolchain=$(<"$(dirname "$0")/../tests/example/lean-toolchain")
  if command -v micromamba >/dev/null; then
    from_conda_forge "lean4=${toolchain##*:v}" lean lake
    return
  fi
  curl --fail --silent --show-error --location https://elan.lean-lang.org/elan-init.sh |
    ELAN_HOME=$tools/elan sh -s -- -y --no-modify-path --default-toolchain "$toolchain"
  for program in lean lake; do
    ln -sf "$(ELAN_HOME=$tools/elan "$tools/elan/bin/elan" which "$program")" "$tools/bin/"
  done
}

install_actionlint() {
  local version=1.7.12
  if command -v micromamba >/dev/null; then
    from_conda_forge "actionlint=$version" actionlint
    return
  fi
  curl --fail --silent --show-error --location \
    "https://github.com/rhysd/actionlint/releases/download/v$version/actionlint_${version}_linux_$(dpkg --print-architecture).tar.gz" |
    tar --extract --gzip --directory "$tools/bin" actionlint
}

# With package lists of its own, this needs no root.
unpack_debian_elan() {
  local folder
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian: set ELAN_BIN to a folder that holds elan and its 'lean'." >&2
    return
  fi
  folder=$(mktemp -d)
  chmod a+rwx "$folder"
  local apt=(apt-get --quiet=2 -o "Dir::State::Lists=$folder" -o "Dir::Cache=$folder")
  (cd "$folder" && "${apt[@]}" update && "${apt[@]}" download elan)
  dpkg --extract "$folder"/elan_*.deb "$tools/debian-elan"
  rm -rf "$folder"
}

echo "Installing $tool into $tools"
case $tool in
  lean) install_lean ;;
  actionlint) install_actionlint ;;
  debian-elan) unpack_debian_elan ;;
esac
