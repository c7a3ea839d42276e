#!/usr/bin/env bash
# Measures twenty commits that change nothing, half of them under load, and shows how far the times
# in their history move.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

enter_copy "$1"
mapfile -t files < <(git ls-files '*.lean' | grep -v lakefile)
for number in $(seq 20); do
  # The load comes and goes, as a history's runners do.
  if ((number % 10 == 6)); then start_load; elif ((number % 10 == 1)); then stop_load; fi
  echo "-- Remark $number." >>"${files[number % ${#files[@]}]}"
  git commit --quiet --all --message "Add a remark"
  timed benchwarmer run --full >/dev/null
done
stop_load

printf '| Total | Highest over lowest, as measured | In steady seconds |\n|---|--:|--:|\n'
for metric in build_time cpu_time longest_path; do
  benchwarmer trend project --metric $metric --json 2>/dev/null | jq --raw-output --arg metric $metric '
    def range_of(f): map(f) | "\((max / min - 1) * 1000 | round / 10)%";
    .trends[0].points | "| \($metric) | \(range_of(.median)) | \(range_of(.steady_seconds)) |"'
done
