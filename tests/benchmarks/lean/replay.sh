#!/usr/bin/env bash
# Measures a project's last commits one after another, each against its parent, and prints the titles.
# usage: replay.sh LAKE_PROJECT
#
#   COMMITS, TOUCHING and TARGETS are as commits.sh describes.
#   KEEP is a folder for the artifacts. Those that it has are judged again without building.
# shellcheck source=commits.sh
source "$(dirname "$0")/commits.sh"

keep=$(realpath --canonicalize-missing "${KEEP:-$scratch/kept}")
mkdir -p "$keep"

# measure COMMIT NAME [OPTION...]. A commit that does not build leaves a partial run, which is judged too.
measure() {
  enter measured "$1"
  timed benchwarmer run "${targets[@]}" --output "$keep/$2.tar.gz" "${@:3}" || [[ -f $keep/$2.tar.gz ]]
}

replay() {
  local commit=$1 parent=$2
  if [[ ${measured:-} == "$parent" ]]; then
    cp "$keep/$parent.head.tar.gz" "$keep/$commit.base.tar.gz"
  else
    measure "$parent" "$commit.base" >/dev/null
  fi
  measure "$commit" "$commit.head" --base "$parent" >/dev/null
  measured=$commit
}

judge() {
  benchwarmer -C "$project" compare "$keep/$1".{base,head}.tar.gz --json --summary "$scratch/$1.md" \
    >"$keep/$1.json" 2>"$scratch/log" || [[ -s $keep/$1.json ]] || { cat "$scratch/log" >&2 && return 1; }
  mv "$scratch/$1.md" "$keep/"
}

printf '| Commit | Subject | Title | Modules measured |\n|---|---|---|--:|\n'
for entry in "${history[@]}"; do
  read -r commit parent _ <<<"$entry"
  [[ -f $keep/$commit.head.tar.gz ]] || replay "$commit" "$parent"
  judge "$commit"
  jq --raw-output --arg commit "${commit:0:9}" --arg subject "$(git -C "$project" show --no-patch --format=%s "$commit")" '
    def cell: gsub("\\|"; "\\|");
    "| \($commit) | \($subject | cell) | \(.headline | cell) | \(.head.totals.rebuilt_modules) |"' \
    "$keep/$commit.json"
  jq --raw-output '.headline | split(" ")[0]' "$keep/$commit.json" >>"$scratch/colours"
done
printf '\n| Colour | Commits |\n|---|--:|\n'
sort "$scratch/colours" | uniq --count | awk '{ print "| " $2 " | " $1 " |" }'
