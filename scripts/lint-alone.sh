#!/usr/bin/env bash
# Compiles each source file by itself, since a unity build hides an include that a file lacks.
# usage: lint-alone.sh BUILD_DIR
set -euo pipefail
build=$(realpath "$1")

jq --raw-output --arg tests "$build/tests/" '
  .[] | select(.file | test("/Unity/") and (startswith($tests) | not)) | .file, (.command | sub(" -o .*"; ""))' \
  "$build/compile_commands.json" |
  while read -r unity && read -r compile; do
    sed -n 's/^#include "\(.*\)"$/\1/p' "$unity" | while read -r source; do
      printf '%s -O0 -fsyntax-only %q\n' "$compile" "$source"
    done
  done | xargs --delimiter='\n' --max-procs="$(nproc)" --max-args=1 bash -c
