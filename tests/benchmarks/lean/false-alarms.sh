#!/usr/bin/env bash
# Compares harmless variants of a project, half of them under load, and counts what is reported.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# Each variant is measured afresh and compared once, live and with reruns, so none counts twice.
variants=${VARIANTS:-12} # In each half.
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

# Leaves a variant's comparison in the scratch folder.
measure_variant() {
  local name=$1 number=$2 edits=(add_comments swap_theorems add_unrelated_lemma) full=()
  for _ in $(seq 10); do
    git checkout --quiet .
    if ((number == 1)); then
      full=(--full)
    else
      "${edits[number % 3]}" "${files[RANDOM % ${#files[@]}]}" "$RANDOM"
    fi
    if benchwarmer run --base main "${full[@]}" --json >"$scratch/$name.live" 2>/dev/null; then return; fi
  done
  echo "No harmless edit to this project builds." >&2
  return 1
}

enter_copy "$1"
benchwarmer run --json 2>/dev/null | jq --raw-output '.modules[] | select(.declarations | length > 2).path' >"$scratch/files"
mapfile -t files <"$scratch/files"

printf '| Machine | Comparisons | False alarms | False improvements |\n|---|--:|--:|--:|\n'
for machine in idle loaded; do
  [[ $machine == idle ]] || start_load
  for number in $(seq "$variants"); do measure_variant "$machine-$number" "$number"; done
  stop_load
  jq --raw-output --slurp --arg machine $machine \
    '"| \($machine) | \(length) | \(map(select(.regressions != [])) | length) | \(map(select(.improvements != [])) | length) |"' \
    "$scratch/$machine"-*.live
done
jq --compact-output '.regressions[], .improvements[]' "$scratch"/*.live | sort --unique
