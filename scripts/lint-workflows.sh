#!/usr/bin/env bash
# Runs actionlint on every workflow, laid out as in a repository that uses them.
set -euo pipefail
cd "$(dirname "$0")/.."

repository=$(mktemp -d)
trap 'rm -rf "$repository"' EXIT
cp -r .github action.yml "$repository"
cp workflows/*.yml "$repository/.github/workflows"
cd "$repository"
git init --quiet
# actionlint reads an action only where a workflow uses it.
echo '{on: push, jobs: {use: {runs-on: ubuntu-latest, steps: [{uses: ./}]}}}' >.github/workflows/action.yml
# cache-mode is newer than this actionlint.
actionlint -ignore 'unexpected key "cache-mode"'
