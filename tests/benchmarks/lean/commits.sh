# shellcheck shell=bash
# What the benchmarks on a project's real commits share. The project is their first argument.
#
#   COMMITS   How many of its last commits; by default 10.
#   TOUCHING  Count only the commits that touch one of these paths.
#   TARGETS   Lake targets. Name those of a benchwarmer.toml here too, since Lake does not read it.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

project=$(realpath "$1")
# shellcheck disable=SC2034
read -ra targets <<<"${TARGETS:-}"
read -ra paths <<<"${TOUCHING:-}"

# Each entry is a commit and its parents, oldest first.
mapfile -t history < <(git -C "$project" log --first-parent --min-parents=1 --reverse --max-count="${COMMITS:-10}" \
  --format='%H %P' HEAD -- "${paths[@]}")
((${#history[@]} > 0)) || { echo "$project has no such commit with a parent." >&2 && exit 1; }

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
