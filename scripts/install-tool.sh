#!/usr/bin/env bash
# Puts a program that Debian lacks into DIR/bin, unless it is already on PATH.
# usage: install-tool.sh lean|actionlint DIR
set -euo pipefail
tool=$1
tools=$2
! command -v "$tool" >/dev/null || exit 0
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

echo "Installing $tool into $tools"
case $tool in
  lean) install_lean ;;
  actionlint) install_actionlint ;;
esac
