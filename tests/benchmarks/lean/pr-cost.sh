#!/usr/bin/env bash
# What a pull request's job costs, from checkout to report, against a plain full build.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

# Gives the module's first tactic proof some work that it does not need.
slow_down_a_proof() {
  local line
  line=$(awk '/^(private |public )?theorem /{ inside = 1 } /^$/{ inside = 0 } inside && /:= by$/{ print NR; exit }' "$1")
  sed -i "${line}a\\  have wasted : ∀ a b : Fin 20, a.val + b.val = b.val + a.val := by decide\\n  clear wasted" "$1"
}

job() {
  git clone --quiet --branch "$1" "$origin" "$scratch/$1"
  (cd "$scratch/$1" && benchwarmer run --restore-cache "$scratch/cache.tar" --base origin/main --json >"$scratch/$1.json")
}

enter_copy "$1"
origin=$PWD
read -r plain _ < <(timed lake build)
timed benchwarmer run --save-cache "$scratch/cache.tar" >/dev/null

# Near the leaves: the third of the modules with tactic proofs that is cheapest to edit. The median one is taken.
mapfile -t candidates < <(
  jq --raw-output --slurp '(.[0].modules | INDEX(.name)) as $run | .[1].modules | sort_by(.edit_rebuilds_seconds)[] | $run[.name].path' \
    <(benchwarmer report 1 --json 2>/dev/null) <(benchwarmer graph 1 --json 2>/dev/null) |
    while read -r path; do
      if grep -Pzq '\n(private |public )?theorem (.+\n)*?.*:= by\n  \w' "$path"; then echo "$path"; fi
    done
)
file=${candidates[${#candidates[@]} / 6]}

echo "A plain build took $plain s. The edits are to $file."
printf '\n| Pull request | Modules rebuilt | Report | Cost | Goal |\n|---|--:|---|--:|--:|\n'
for entry in add_comments:0.1 add_unrelated_lemma:0.1 slow_down_a_proof:0.3; do
  edit=${entry%:*}
  git switch --quiet --create "$edit" main
  "$edit" "$file" 1
  git commit --quiet --all --message "$edit"
  read -r seconds _ < <(timed job "$edit")
  jq --raw-output --arg edit "${edit//_/ }" --arg goal "${entry#*:}" --argjson cost "$(jq -n "$seconds / $plain")" \
    '"| \($edit) | \(.head.totals.rebuilt_modules) | \(.headline) \(.regressions[0].cause // "") | \($cost * 1000 | round / 1000)× | \($goal)× |"' \
    "$scratch/$edit.json"
done
