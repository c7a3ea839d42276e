#!/usr/bin/env bash
# manual-page.sh PROGRAM PAGE.1.gz: makes a man page of the program's own help, so the two agree.
set -euo pipefail
program=$1
name=${program##*/}

# section TITLE ARGUMENT...
section() {
  printf '.SH "%s"\n.nf\n' "$1"
  "$program" "${@:2}" --help | sed -e 's/\\/\\e/g' -e 's/-/\\-/g' -e 's/^/\\\&/'
  echo .fi
}

{
  printf '.TH %s 1 "" "%s"\n' "${name^^}" "$("$program" --version)"
  printf '.SH NAME\n%s \\- tell Lean 4 projects what each change costs\n' "$name"
  section DESCRIPTION
  # The server's commands have no help of their own.
  if [[ $name == benchwarmer ]]; then
    for command in $("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p'); do
      section "${name^^} ${command^^}" "$command"
    done
  fi
  printf '.SH "SEE ALSO"\nThe manual, in share/doc/benchwarmer.\n'
} | gzip -9n >"$2"
