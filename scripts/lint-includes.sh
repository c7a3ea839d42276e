#!/usr/bin/env bash
# Fails if folders include each other in a circle. CMake already keeps the layers apart.
set -euo pipefail
cd "$(dirname "$0")/.."

git grep --untracked '^#include "' -- analysis config storage runner bot |
  sed -E 's|/[^/]*:#include "| |; s|/[^/]*"$||' | tsort >/dev/null
