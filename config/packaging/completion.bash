# shellcheck shell=bash
# Completes commands and options from the program's own help.
_benchwarmer() {
  local word=${COMP_WORDS[COMP_CWORD]} commands earlier chosen=() choices
  commands=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
  for earlier in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $earlier != -- ]] || return 0
    [[ ${#chosen[@]} != 0 || $'\n'$commands$'\n' != *$'\n'"$earlier"$'\n'* ]] || chosen=("$earlier")
  done
  if [[ $word == -* ]]; then
    choices=$("$1" "${chosen[@]}" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u)
  elif [[ ${#chosen[@]} == 0 && $3 != -C && $3 != --database ]]; then
    choices=$commands
  fi
  mapfile -t COMPREPLY < <(compgen -W "${choices:-}" -- "$word")
}
complete -o default -F _benchwarmer benchwarmer
