#!/usr/bin/env bash
# Installs whichever Debian packages of the named lists in packages/ are missing.
set -euo pipefail
cd "$(dirname "$0")/packages"

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian: install your system's equivalents of scripts/packages/*.txt." >&2
  exit 0
fi

missing=()
for list in "$@"; do
  while read -r package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done <"$list.txt"
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update --quiet=2
"${as_root[@]}" apt-get install --quiet=2 --yes --no-install-recommends "${missing[@]}"
