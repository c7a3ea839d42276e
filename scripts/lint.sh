#!/usr/bin/env bash
# Runs every linter. The build folder must have been configured with the tests.
set -euo pipefail
cd "$(dirname "$0")/.."
build=$1

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

files '*.cpp' '*.hpp' | xargs -0 clang-format --dry-run --Werror
files '*.sh' '*.bash' config/packaging/{postinst,prerm} .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
scripts/lint-includes.sh
scripts/lint-workflows.sh
scripts/node-tool.sh lint

# A unity file stands for its whole folder. The largest go first, so that no core idles at the end.
jq --raw-output '.[].file | select(test("/Unity/") or (startswith($build) | not))' --arg build "$(realpath "$build")" \
  "$build/compile_commands.json" | sort --unique | xargs --delimiter='\n' ls -S |
  xargs --delimiter='\n' --max-procs="$(nproc)" --max-args=1 \
    clang-tidy -p "$build" --quiet --config-file=.clang-tidy --extra-arg=-w 2> >(grep -v 'warnings\? generated' >&2)
echo "Lint is clean."
