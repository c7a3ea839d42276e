#!/usr/bin/env bash
# A full `benchwarmer run` and the classic recipe, each against a plain `lake build`.
# TARGETS are Lake targets; by default the project's own.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

read -ra targets <<<"${TARGETS:-}"

cold() {
  rm -rf .lake/build
  timed "$@"
}

profile_every_file() {
  benchwarmer report 1 --json 2>/dev/null | jq --raw-output '.modules[].path | select(. != "")' |
    xargs --delimiter='\n' --max-procs="$(nproc)" --max-args=1 lake env lean -Dtrace.profiler=true >/dev/null
}

echo '| Project | Modules | Rounds | Plain build | Ours, wall | CPU | Classic, wall | CPU | Goal |'
echo '|---|--:|--:|--:|--:|--:|--:|--:|--:|'
for project in "$@"; do (
  enter_copy "$project"
  lake env true
  : >"$scratch/rounds"
  SECONDS=0
  for _ in 1 2 3; do
    plain=$(cold lake build "${targets[@]}")
    echo "$plain $(cold benchwarmer run "${targets[@]}")" >>"$scratch/rounds"
    ((SECONDS < 120)) || break
  done
  second_pass=$(timed profile_every_file)
  modules=$(benchwarmer report 1 --json 2>/dev/null | jq .totals.modules)
  awk -v name="$(basename "$project")" -v modules="$modules" -v second="$second_pass" '
    { wall += $1; cpu += $2; our_wall += $3; our_cpu += $4 }
    END {
      split(second, extra)
      printf "| %s | %d | %d | %.1f s | %.2f× | %.2f× | %.2f× | %.2f× | 1.15× |\n", name, modules, NR, wall / NR,
        our_wall / wall, our_cpu / cpu, 1 + extra[1] * NR / wall, 1 + extra[2] * NR / cpu
    }' "$scratch/rounds"
); done
