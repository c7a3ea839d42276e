# shellcheck shell=bash
# What the benchmarks that run Lean share. They work on copies, and need `benchwarmer` on PATH.
set -euo pipefail
export LC_ALL=C.UTF-8

scratch=$(mktemp -d)
load=()
trap 'stop_load; rm -rf "$scratch"' EXIT
export GIT_{AUTHOR,COMMITTER}_NAME=benchmark GIT_{AUTHOR,COMMITTER}_EMAIL=benchmark@example.com

# Copies a project without its build, commits it, and goes there.
enter_copy() {
  local copy
  copy=$(mktemp -d -p "$scratch")
  tar --create --directory "$1" --exclude=./.git --exclude=./.lake/build --exclude=./.lake/benchwarmer . |
    tar --extract --directory "$copy"
  cd "$copy"
  echo /.lake >>.gitignore
  git init --quiet --initial-branch=main
  git add --all
  git commit --quiet --message base
}

# Prints the wall and CPU seconds that a command took. Its output is shown only if it fails.
timed() {
  local TIMEFORMAT='%R %U %S'
  { time "$@" >"$scratch/log" 2>&1; } 2>"$scratch/time" || {
    cat "$scratch/log" >&2
    return 1
  }
  awk '{ print $1, $2 + $3 }' "$scratch/time"
}

# Bursts of work on every core, as from a neighbour on a shared runner.
start_load() {
  for _ in $(seq "$(nproc)"); do
    while :; do
      timeout "$((RANDOM % 3)).$((RANDOM % 9 + 1))" sha256sum /dev/zero || true
      sleep "$((RANDOM % 2)).$((RANDOM % 10))"
    done &
    load+=($!)
  done
}

stop_load() {
  ((${#load[@]} == 0)) || kill "${load[@]}"
  load=()
}

add_comments() {
  sed -i -E 's/^(theorem|def|instance) /-- A remark.\n&/; $a\-- A closing remark.' "$1"
}

add_unrelated_lemma() {
  local visibility=''
  if grep -qx module "$1"; then visibility='public '; fi
  printf '\n%stheorem unrelated_%s (a b : Nat) : a + b = b + a := Nat.add_comm a b\n' "$visibility" "$2" >>"$1"
}
