#!/usr/bin/env bash
# What each of a project's last commits costs to judge, against Lake's own rebuild of it.
# usage: pr-cost.sh LAKE_PROJECT
#
#   COMMITS, TOUCHING and TARGETS are as commits.sh describes.
#   BUSY    If set, the first base is measured under load.
#   SHARDS  If set, the first commit also gets a first look, and is measured in this many shards.
# shellcheck source=commits.sh
source "$(dirname "$0")/commits.sh"

wall_seconds() { timed "$@" | cut -d' ' -f1; }

# As in a job, there is a measured build of the base and nothing else.
job() {
  rm -rf .lake/benchwarmer
  wall_seconds benchwarmer run "${targets[@]}" --base "$parent" "$@"
}

time_lake() {
  enter plain "$parent"
  timed lake build "${targets[@]}" >/dev/null
  enter plain "$commit"
  wall_seconds lake build "${targets[@]}"
}

measure_base() {
  enter measured "$parent"
  [[ -z ${BUSY:-} || $entry != "${history[0]}" ]] || start_load
  timed benchwarmer run "${targets[@]}" --output "$scratch/base.tar.gz" >/dev/null
  stop_load
}

# Shards run in turn, each with the whole machine, as each would have a runner.
share_first_commit() {
  local shard
  job --first-look --json --output "$scratch/look.tar.gz" >"$scratch/look.seconds"
  grep '^{' "$scratch/log" >"$scratch/look.json"
  for shard in $(seq "$SHARDS"); do
    job --shard "$shard/$SHARDS" --output "$scratch/part-$shard.tar.gz"
  done >"$scratch/shards.seconds"
  wall_seconds benchwarmer merge "$scratch"/part-*.tar.gz --output "$scratch/merged.tar.gz" >"$scratch/merge.seconds"
}

describe_sharing() {
  local name
  for name in merged head; do benchwarmer report "$scratch/$name.tar.gz" --json 2>/dev/null >"$scratch/$name.json"; done
  jq --null-input --raw-output --argjson lake "$lake" --arg commit "${commit:0:9}" \
    --slurpfile shards "$scratch/shards.seconds" --slurpfile merge "$scratch/merge.seconds" \
    --slurpfile lookSeconds "$scratch/look.seconds" --slurpfile look "$scratch/look.json" \
    --slurpfile merged "$scratch/merged.json" --slurpfile head "$scratch/head.json" '
    def figure: . * 100 | round / 100;
    ($head[0].modules | INDEX(.name)) as $ordinary |
    ([$merged[0].modules[] | select(.heartbeats > 0) | .heartbeats / $ordinary[.name].heartbeats - 1 | fabs] | max) as $worst |
    "| \($commit) | Figure |\n|---|---|",
    "| A rebuild by Lake | \($lake | figure) s |",
    "| The slowest of \($shards | length) shards | \($shards | max | figure) s, \($lake / ($shards | max) | figure) times sooner; the quickest \($shards | min | figure) s |",
    "| Merging | \($merge[0] | figure) s |",
    "| Heartbeats, merged and ordinary | \($merged[0].totals.heartbeats | round) and \($head[0].totals.heartbeats | round); a module differs by at most \($worst * 1e6 | round / 1e4)% |",
    "| First look | \($lookSeconds[0] | figure) s, with \([$look[0].downstream[] | select(.sampled)] | length) of \($look[0].downstream | length) modules sampled |",
    "| Its estimate of the heartbeats | \($look[0].estimated_heartbeats // 0 | round), within \($look[0].interval // [] | map(round) | join(" to ")) |"'
}

printf '| Commit | Modules rebuilt | Rerun or traced | Lake | Ours | Ratio | Title |\n|---|--:|--:|--:|--:|--:|---|\n'
for entry in "${history[@]}"; do
  read -r commit parent _ <<<"$entry"
  lake=$(time_lake)
  measure_base
  enter measured "$commit"
  [[ -z ${SHARDS:-} || $entry != "${history[0]}" ]] || share_first_commit
  ours=$(job --json --output "$scratch/head.tar.gz")
  looks=$(tar --extract --to-stdout --file "$scratch/head.tar.gz" benchwarmer/run.jsonl |
    jq --null-input '[inputs][0] | [.reruns[], .traces[] | .module] | unique | length')
  grep '^{' "$scratch/log" | jq --compact-output --argjson lake "$lake" --argjson ours "$ours" --argjson looks "$looks" \
    --arg commit "${commit:0:9}" '{$commit, $lake, $ours, $looks, headline, rebuilt: .head.totals.rebuilt_modules}' |
    tee --append "$scratch/rows" | jq --raw-output 'def figure: . * 100 | round / 100;
      "| \(.commit) | \(.rebuilt) | \(.looks) | \(.lake | figure) s | \(.ours | figure) s | \(.ours / .lake | figure)× | \(.headline | gsub("\\|"; "\\|")) |"'
  [[ -z ${SHARDS:-} || $entry != "${history[0]}" ]] || describe_sharing >"$scratch/sharing"
done
jq --slurp --raw-output 'def figure: . * 100 | round / 100;
  map(select(.rebuilt > 0)) | (map(.ours / .lake) | sort) as $ratios | length as $count | select($count > 0) |
  "\nOf the \($count) commits that rebuild anything, the median costs \(($ratios[($count - 1) / 2 | floor] + $ratios[$count / 2 | floor]) / 2 | figure) rebuilds by Lake, and the worst \($ratios[-1] | figure). Together they cost \((map(.ours) | add) / (map(.lake) | add) | figure).\n"' \
  "$scratch/rows"

# The last commit once more, as a contributor has it: built plainly, with no run of its base.
enter plain "$commit"
find .lake \( -name '*.bench' -o -name 'benchwarmer.run' \) -delete
seconds=$(job --json --offline)
grep '^{' "$scratch/log" | jq --raw-output --argjson seconds "$seconds" --argjson lake "$lake" '
  "With no run of its base, the last commit took \($seconds | round) s, or \($seconds / $lake * 100 | round / 100) rebuilds by Lake. It measured \(.head.totals.rebuilt_modules) modules, and left \(.modules_left_out) out.\n"'
[[ -z ${SHARDS:-} ]] || cat "$scratch/sharing"
