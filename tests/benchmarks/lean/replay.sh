#!/usr/bin/env bash
# Measures a project's last commits one after another, each against its parent, and prints the titles.
# usage: replay.sh LAKE_PROJECT
#
#   COMMITS       How many; by default 10.
#   TOUCHING      Count only the commits that touch one of these paths.
#   TARGETS       Lake targets; by default the project's own.
#   KEEP          A folder for the artifacts. Those that it has are judged again without building.
#   AGAINST_LAKE  If set, also time Lake's own rebuild of each commit, in a second copy.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

project=$(realpath "$1")
keep=$(realpath --canonicalize-missing "${KEEP:-$scratch/kept}")
read -ra targets <<<"${TARGETS:-}"
read -ra paths <<<"${TOUCHING:-}"
mkdir -p "$keep"

# enter NAME COMMIT: goes to that copy of the project, which starts with the project's own build.
enter() {
  local copy=$scratch/$1 folder
  folder=$copy/$(git -C "$project" rev-parse --show-prefix)
  if [[ ! -d $copy ]]; then
    git clone --quiet --shared --no-checkout "$(git -C "$project" rev-parse --show-toplevel)" "$copy"
    mkdir -p "$folder/.lake"
    [[ ! -d $project/.lake ]] ||
      tar --create --directory "$project/.lake" --exclude=./benchwarmer . | tar --extract --directory "$folder/.lake"
    # Through a link, the project's own build would be changed.
    [[ ! -L $folder/.lake/build ]] || rm "$folder/.lake/build"
  fi
  git -C "$copy" checkout --quiet --force --detach "$2"
  cd "$folder"
}

# measure COMMIT NAME [OPTION...]. A commit that does not build leaves a partial run, which is judged too.
measure() {
  enter measured "$1"
  timed benchwarmer run "${targets[@]}" --output "$keep/$2.tar.gz" "${@:3}" || [[ -f $keep/$2.tar.gz ]]
}

# The parent is built first, so that the time is that of this commit alone.
replay() {
  local commit=$1 parent=$2
  if [[ ${measured:-} == "$parent" ]]; then
    cp "$keep/$parent.head.tar.gz" "$keep/$commit.base.tar.gz"
  else
    measure "$parent" "$commit.base" >/dev/null
  fi
  measure "$commit" "$commit.head" --base "$parent" >"$keep/$commit.ours"
  measured=$commit
}

time_lake() {
  enter plain "$2"
  timed lake build "${targets[@]}" >/dev/null || true
  enter plain "$1"
  timed lake build "${targets[@]}" >"$keep/$1.lake" || true
}

judge() {
  benchwarmer -C "$project" compare "$keep/$1".{base,head}.tar.gz --json --summary "$scratch/$1.md" \
    >"$keep/$1.json" 2>"$scratch/log" || [[ -s $keep/$1.json ]] || { cat "$scratch/log" >&2 && return 1; }
  mv "$scratch/$1.md" "$keep/"
}

wall_seconds() { if [[ -s $1 ]]; then cut -d' ' -f1 "$1"; else echo null; fi; }

printf '| Commit | Subject | Title | Modules measured | Ours | Lake | Ratio |\n|---|---|---|--:|--:|--:|--:|\n'
mapfile -t history < <(git -C "$project" log --first-parent --min-parents=1 --reverse --max-count="${COMMITS:-10}" \
  --format='%H %P' HEAD -- "${paths[@]}")
((${#history[@]} > 0)) || { echo "$project has no such commit with a parent." >&2 && exit 1; }
for entry in "${history[@]}"; do
  read -r commit parent _ <<<"$entry"
  [[ -f $keep/$commit.head.tar.gz ]] || replay "$commit" "$parent"
  [[ -z ${AGAINST_LAKE:-} || -f $keep/$commit.lake ]] || time_lake "$commit" "$parent"
  judge "$commit"
  jq --raw-output --arg commit "${commit:0:9}" --arg subject "$(git -C "$project" show --no-patch --format=%s "$commit")" \
    --argjson ours "$(wall_seconds "$keep/$commit.ours")" --argjson lake "$(wall_seconds "$keep/$commit.lake")" '
    def cell: gsub("\\|"; "\\|");
    def figure($unit): if . then "\(. * 100 | round / 100)\($unit)" else "" end;
    "| \($commit) | \($subject | cell) | \(.headline | cell) | \(.head.totals.rebuilt_modules) | \($ours | figure(" s")) | \($lake | figure(" s")) | \(if $ours and $lake then $ours / $lake else null end | figure("×")) |"' \
    "$keep/$commit.json"
  jq --raw-output '.headline | split(" ")[0]' "$keep/$commit.json" >>"$scratch/colours"
done
printf '\n| Colour | Commits |\n|---|--:|\n'
sort "$scratch/colours" | uniq --count | awk '{ print "| " $2 " | " $1 " |" }'
