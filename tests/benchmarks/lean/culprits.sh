#!/usr/bin/env bash
# Plants each cause of culprits/ among harmless edits, checks what the report blames first, and
# measures the CPU time of finding it. usage: culprits.sh [CASE...]
#
# A case is one file. `-- module NAME` begins a module, and `Upstream` is that of a dependency.
# `-- planted:` gives the code that takes the place of its line. `-- expect:` names the culprit.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
here=$(dirname "$(realpath "$0")")

# Proofs that have nothing to do with the cause. They come first, so that stopping early does not help.
bystanders() {
  for n in $(seq "${BYSTANDERS:-40}"); do
    echo "theorem bystander_$n (xs ys : List Int) (x : Int) (h : x ∈ xs.filter (· > $n)) : x ∈ ys ++ xs := by grind"
  done
}

write_modules() {
  mkdir -p Planted upstream
  awk -v bystanders="$(bystanders)" '
    /^-- module / { file = $3 == "Upstream" ? "upstream/Upstream.lean" : "Planted/" $3 ".lean" }
    /^-- module Users/ { print "import Planted.Library\nimport Planted.Other\n" bystanders >file }
    file && !/^-- module / { print >file }' "$1"
  echo 'def other (n : Nat) : Nat := n + 1' >Planted/Other.lean
}

commit_all() {
  [[ -d .git ]] || git init --quiet --initial-branch=main
  git add --all
  git commit --quiet --allow-empty --message "$1"
}

pin_dependency() {
  [[ -f upstream/Upstream.lean ]] || return 0
  printf 'name = "upstream"\n[[lean_lib]]\nname = "Upstream"\n' >upstream/lakefile.toml
  (cd upstream && commit_all "$1")
  grep -q require lakefile.toml ||
    printf '[[require]]\nname = "upstream"\ngit = "%s"\nrev = "main"\n' "$PWD/upstream" >>lakefile.toml
  timed lake update --keep-toolchain >/dev/null
}

make_base() {
  write_modules "$1"
  cp "$here"/planted/{lakefile.toml,lean-toolchain} .
  printf '/.lake\n/upstream\n' >.gitignore
  echo 'confirm-seconds = 0' >benchwarmer.toml
  pin_dependency base
  commit_all base
}

make_change() {
  find Planted upstream -name '*.lean' -exec sed -i -E 's/^( *).*-- planted: ?(.*)/\1\2/' {} +
  pin_dependency change
  add_unrelated_lemma Planted/Library.lean 1
  add_unrelated_lemma Planted/Users.lean 2
  echo 'def unrelatedTable : List Nat := [1, 2, 3]' >>Planted/Library.lean
  sed -i 's/n + 1/1 + n/' Planted/Other.lean
  echo '@[simp] theorem other_pos (n : Nat) : 0 < other n := by unfold other; omega' >>Planted/Other.lean
  echo 'instance : Inhabited (Fin (other 0)) := ⟨⟨0, by decide⟩⟩' >>Planted/Other.lean
}

cpu_of_comparison() {
  timed benchwarmer run --base main --json "$@" | cut -d' ' -f2
}

# The culprit; or, for a declaration that was edited itself, the step.
named_first() {
  jq --raw-output --argjson line "${1:-0}" '.regressions[0] // {} | (.causes[0] // {}) as $cause |
    if .scope == "linter" then .declaration
    elif (.culprit // "") != "" then .culprit
    elif $line > 0 and ($cause.step_first_line // 0) > 0 then
      (if $cause.step_first_line == $line then "the planted line" else "line \($cause.step_first_line)" end) +
      (if $cause.case != "" then ", case \($cause.case)" else "" end)
    else "" end' "$scratch/report"
}

cases=("$@")
((${#cases[@]} > 0)) || mapfile -t cases < <(basename --suffix=.lean "$here"/culprits/*.lean)
right=0
wrong=0
printf '| Case | Named first | Right | Known by | A build, CPU s | Explaining, CPU s | In builds |\n|---|---|---|---|--:|--:|--:|\n'
for name in "${cases[@]}"; do
  cd "$(mktemp -d -p "$scratch")"
  make_base "$here/culprits/$name.lean"
  line=$(sed -n '/-- planted:/=' Planted/Users.lean)
  make_change
  # The plugins are built once for each Lean, which is no part of explaining a module.
  if [[ -d $scratch/plugins ]]; then
    mkdir -p .lake/build && cp -a "$scratch/plugins" .lake/build/benchwarmer
  else
    cpu_of_comparison >/dev/null
  fi
  # With a floor that nothing passes, the same command has nothing to explain.
  printf 'confirm-seconds = 0\nfloor = 1000000000\n' >"$scratch/blind.toml"
  cpu_of_comparison --config "$scratch/blind.toml" >/dev/null
  idle=$(cpu_of_comparison --config "$scratch/blind.toml")
  busy=$(cpu_of_comparison)
  grep '^{' "$scratch/log" >"$scratch/report"
  mkdir -p "$scratch/plugins"
  find .lake/build/benchwarmer -mindepth 1 -maxdepth 1 \( -name plugins -o -name toolchain -o -name '*.so' \) \
    -exec cp -a -t "$scratch/plugins" {} +
  build=$(timed lake lean Planted/Users.lean | cut -d' ' -f2)

  named=$(named_first "$line")
  if [[ $named == "$(sed -n 's/^-- expect: //p' "$here/culprits/$name.lean")" ]]; then
    verdict=yes right=$((right + 1))
  elif [[ -n $named ]]; then
    verdict=WRONG wrong=$((wrong + 1))
  else
    verdict='not named'
  fi
  how=$(jq --raw-output '.regressions[0].causes[0].blame // "" | sub("none"; "")' "$scratch/report")
  awk -v row="| $name | \`$named\` | $verdict | $how" -v build="$build" -v cost="$busy" -v idle="$idle" \
    'BEGIN { printf "%s | %.1f | %.1f | %.2f |\n", row, build, cost - idle, (cost - idle) / build }'
  [[ -z ${KEEP:-} ]] || cp "$scratch/report" "$KEEP/$name.json"
done
printf '\n%d of %d were named first, and %d wrongly.\n' "$right" ${#cases[@]} "$wrong"
