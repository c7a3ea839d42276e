#!/usr/bin/env bash
# Compares harmless variants of a project, half of them under load, and counts what is reported.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

variants=12     # In each half. Each is compared live with the base, reruns included.
comparisons=100 # In each half. The rest are pairs of the variants' artifacts.
RANDOM=1

# Swaps two neighbouring theorems. Whether the second needed the first shows only in the build.
swap_theorems() {
  awk -v skip="$(($2 % 3))" 'BEGIN { RS = ""; ORS = "\n\n" }
    { isTheorem = $0 ~ /(^|\n)theorem /; if (held != "" && isTheorem) { print; print held; held = ""; done = 1; next } }
    held != "" { print held; held = "" }
    isTheorem && !done && skip-- <= 0 { held = $0; next }
    { print }
    END { if (held != "") print held }' "$1" >"$scratch/swapped"
  cp "$scratch/swapped" "$1"
}

# Leaves a variant's artifact and its live comparison in the scratch folder.
measure_variant() {
  local name=$1 number=$2 edits=(add_comments swap_theorems add_unrelated_lemma) full=()
  for _ in $(seq 10); do
    git checkout --quiet .
    if ((number == 1)); then
      full=(--full)
    else
      "${edits[number % 3]}" "${files[RANDOM % ${#files[@]}]}" "$RANDOM"
    fi
    if benchwarmer run --base main "${full[@]}" --json --output "$scratch/$name.tar.gz" >"$scratch/$name.live" 2>/dev/null; then return; fi
  done
  echo "No harmless edit to this project builds." >&2
  return 1
}

enter_copy "$1"
benchwarmer run --json 2>/dev/null | jq --raw-output '.modules[] | select(.declarations | length > 2).path' >"$scratch/files"
mapfile -t files <"$scratch/files"

printf '| Machine | Runs | Comparisons | Live, with reruns | False alarms | False improvements |\n|---|--:|--:|--:|--:|--:|\n'
for machine in idle loaded; do
  [[ $machine == idle ]] || start_load
  for number in $(seq $variants); do measure_variant "$machine-$number" "$number"; done
  stop_load
  for pair in $(seq 0 $((comparisons - variants - 1))); do
    first=$((pair % variants))
    second=$(((first + 1 + pair / variants) % variants))
    benchwarmer compare "$scratch/$machine-"{$((first + 1)),$((second + 1))}.tar.gz --json >"$scratch/$machine-$pair.pair" 2>/dev/null
  done
  jq --raw-output --slurp --arg machine $machine --arg variants $variants \
    '"| \($machine) | \($variants) | \(length) | \($variants) | \(map(select(.regressions != [])) | length) | \(map(select(.improvements != [])) | length) |"' \
    "$scratch/$machine"-*.{live,pair}
done
jq --compact-output '.regressions[], .improvements[]' "$scratch"/*.{live,pair} | sort --unique
