#!/usr/bin/env bash
# Runs the benchmarks, or those that ONLY names, and prints their tables as markdown.
# usage: all.sh BIN_DIR [LAKE_PROJECT...]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
export PATH=$1:$PATH
bin=$1
shift
(($# > 0)) || set -- "$here/../example"

wanted() {
  [[ -z ${ONLY:-} || " ${ONLY//,/ } " == *" $1 "* ]] && printf '\n## %s\n\n' "$1"
}

if wanted overhead; then "$here/lean/overhead.sh" "$@"; fi
if wanted false-alarms; then "$here/lean/false-alarms.sh" "$1"; fi
if wanted planted; then "$here/lean/planted.sh"; fi
if wanted culprits; then "$here/lean/culprits.sh"; fi
if wanted steady-history; then "$here/lean/steady-history.sh" "$1"; fi
if wanted fix; then "$here/lean/fix.sh" "$@"; fi
# These need a project with a history.
if [[ -n ${COMMITS:-}${ONLY:-} ]]; then
  if wanted pr-cost; then "$here/lean/pr-cost.sh" "${@: -1}"; fi
  if wanted replay; then "$here/lean/replay.sh" "${@: -1}"; fi
fi
for source in "$here"/*.cpp; do
  name=$(basename "$source" .cpp)
  if wanted "$name"; then "$bin/bench-$name"; fi
done
