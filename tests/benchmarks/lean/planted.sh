#!/usr/bin/env bash
# Plants each regression of planted/ on its own, and checks what the report names first.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

enter_copy "$(dirname "$0")/planted"
timed benchwarmer run >/dev/null
planted=0
caught=0
printf '| Planted in | Named first | Right | By | Change | Cause |\n|---|---|---|---|--:|---|\n'
while read -r file; do
  sed -i -E 's/^( *).* -- planted: (.*)/\1\2/' "$file"
  row=$(benchwarmer run --base main --json 2>/dev/null |
    jq --raw-output --arg expected "$(sed -n 's/^-- expect: //p' "$file")" '.regressions[0] // {} |
      (if .declaration == "" then .module else .declaration end) as $named |
      "`\($named)` | \(if $named == $expected then "yes" else "NO" end) | \(.metric) | +\((.change // 0) * 1000 | round / 10)% | \(.cause)"')
  echo "| $(basename "$file" .lean) | $row |"
  ((++planted))
  [[ $row != *'| yes |'* ]] || ((++caught))
  git checkout --quiet .
done < <(grep --files-with-matches -e '-- expect:' Planted/*.lean)
printf '\n%d of %d were caught and named first.\n' $caught $planted
