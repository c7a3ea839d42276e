#!/usr/bin/env bash
# What `benchwarmer fix` saves in each project, and the time that it takes.
# usage: [FIX_BUDGET=SECONDS] [FIX_NAMES="MODULE..."] fix.sh LAKE_PROJECT...
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

read -r -a names <<<"${FIX_NAMES:-}"

fix() {
  benchwarmer fix "${names[@]}" --budget "${FIX_BUDGET:-600}" --apply --json >"$scratch/fix.json"
}

echo '| Project | Edits | Heartbeats before | After | Longest path | Mean rebuild | CPU time of a measured build | Of the search and its check | Patched build |'
echo '|---|---|--:|--:|--:|--:|--:|--:|---|'
for project in "$@"; do
  project=$(realpath "$project")
  (
    enter_copy "$project"
    read -r _ build < <(timed benchwarmer run)
    read -r _ search < <(timed fix)
    if benchwarmer run >/dev/null 2>&1; then patched=builds; else patched=FAILS; fi
    jq --raw-output --arg name "$(basename "$project")" --arg build "$build" --arg search "$search" --arg patched "$patched" '
      def seconds: "\(tonumber * 10 | round / 10) s";
      def count: if . then round else "–" end;
      (.edits | group_by(.kind) | map("\(length) \(.[0].kind)") | join(", ")) as $edits | .total |
      "| \($name) | \(if $edits == "" then "none" else $edits end) | \(.heartbeats_before | count) | \(.heartbeats_after | count)" +
      " | −\(.path_seconds | seconds) | −\(.rebuild_seconds | seconds) | \($build | seconds) | \($search | seconds) | \($patched) |"' \
      "$scratch/fix.json"
  )
done
