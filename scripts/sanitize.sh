#!/usr/bin/env bash
# Builds with the given sanitizers and runs every test. Reports go to files, so that one from a
# server or a command that a test started fails the run too.
# usage: sanitize.sh address,undefined|thread BUILD_DIR
set -euo pipefail
cd "$(dirname "$0")/.."
build=$(realpath "$2")/${1//,/-}
reports=$build/reports

# RapidJSON 1.1.0 adds to a null pointer whenever one of its stacks is first used.
cmake -S . -B "$build" -G Ninja -DBENCHWARMER_STATIC=OFF \
  -DCMAKE_CXX_FLAGS="-g1 -fsanitize=$1 -fno-sanitize=pointer-overflow -fno-sanitize-recover=all"
cmake --build "$build" --parallel "$(nproc)"

rm -rf "$reports"
mkdir "$reports"
export {ASAN,UBSAN,TSAN}_OPTIONS="log_path=$reports/report"
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure
if grep --recursive --no-filename '' "$reports"; then exit 1; fi
