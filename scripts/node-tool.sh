#!/usr/bin/env bash
# The checks that are written in, or about, JavaScript.
#
#   node-tool.sh lint               eslint and tsc on all of the project's JavaScript
#   node-tool.sh validate FOLDER    the fake GitHub's recorded traffic against GitHub's OpenAPI files
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/tests/openapi
PATH=$tools/node_modules/.bin:$PATH

command -v npm >/dev/null || "$root/scripts/install-packages.sh" node
if [[ ! $tools/node_modules/.package-lock.json -nt $tools/package-lock.json ]]; then
  npm ci --prefix "$tools" --ignore-scripts --no-audit --no-fund
fi

case ${1:-} in
  lint)
    cd "$root"
    eslint --config "$tools/eslint.config.js" tests/openapi bot/web/assets
    tsc --project "$tools"
    ;;
  validate) node "$tools/validate.js" "${2:?name the folder that FAKE_GITHUB_TRAFFIC named}" ;;
  *)
    sed -n '4,5s/^# *//p' "$0" >&2
    exit 2
    ;;
esac
