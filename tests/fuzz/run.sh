#!/usr/bin/env bash
# Builds the fuzzers with clang, ASan and UBSan, and runs each for SECONDS (60 by default).
# Usage: tests/fuzz/run.sh [SECONDS]
set -euo pipefail

seconds=${1:-60}
cd "$(dirname "$0")/../.."
scripts/install-packages.sh build test fuzz
PATH=$PATH:$PWD/build/tools/bin
scripts/install-tool.sh lean "$PWD/build/tools"
flags="-gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all"
# RapidJSON 1.1.0 adds to a null pointer whenever one of its stacks is first used.
cmake -S . -B build/fuzz -G Ninja -DBENCHWARMER_FUZZ=ON -DCMAKE_CXX_COMPILER=clang++ \
  -DCMAKE_CXX_FLAGS="$flags -fno-sanitize=pointer-overflow"
cmake --build build/fuzz --target fuzzers

cd build/fuzz
mkdir -p corpus/{archive,lean_files,lean_profile,request,results,typed_text} sample/bench_results/profiles sample/benchwarmer
cat >sample/bench_results/lakeprof.log <<'END'
[9.588] ✔ [7/28] Built A.«b c» (8.5s)
[9.600] ✖ [8/28] Building A.B
[9.600] error: A/B.lean:1:0: unknown identifier
END
echo '{"traceEvents": [{"name": "A.B", "ph": "X", "tid": 0, "ts": 0, "dur": 1000}]}' \
  >sample/bench_results/lakeprof.trace_event
cat >sample/bench_results/profiles/A__B.profile <<'END'
[Elab.command] [0.5] ✅️ /-- a theorem -/ @[simp] private theorem «a b».c : True := by
      trivial
  [Elab.definition.header] [0.1] ✅️ _private.A.B.0.c
[Elab.async] [1.5] ✅️ elaborating proof of A.c._proof_1
END
cat >sample/benchwarmer/run.jsonl <<'END'
{"schema": "benchwarmer.run/v1", "toolchain": "v4"}
{"name": "A", "wall_seconds": 1, "heartbeats": 900, "declarations": [{"name": "a", "line": 1, "heartbeats": 800.5}]}
{"name": "B", "wall_seconds": 2, "status": "carried", "imports": [{"module": "A"}]}
END
while read -r path; do
  { echo "$path" && cat "sample/$path"; } >"corpus/results/${path##*/}"
done < <(find sample -type f -printf '%P\n')
cp ../../tests/example/Example/*.lean corpus/lean_files
printf 'structure P where x : Nat\nexample : 1 = 1 := rfl\ntheorem t : 2 = 2 := by simp\n' >Seed.lean
lean Seed.lean -i Seed.ilean -Dtrace.profiler{=true,.output=Seed.json,.output.pp=true} \
  -Dweak.trace.{Elab.command,Elab.async,Kernel,Elab.definition.header}=true >/dev/null
{ cat Seed.json && printf '\0' && cat Seed.ilean && printf '\0' && cat Seed.lean; } >corpus/lean_profile/sample
printf '> quote\n\n- !bench abcdef1 full base=main\n\n!bench cancel' >corpus/typed_text/comment
printf 'gate = "5%%"\nweekly = "Monday 06:00"\nproject = "a"\n[[benchmark]]\nname = "a"\ncommand = ["b"]' >corpus/typed_text/settings
tar -czf corpus/archive/sample -C sample bench_results
printf 'POST /a/b/c?d=%%20 HTTP/1.1\r\nCookie: a=b\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n' \
  >corpus/request/sample

for fuzzer in bin/fuzz-*; do
  mkdir -p "corpus/${fuzzer#bin/fuzz-}"
  "$fuzzer" -max_total_time="$seconds" -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    "corpus/${fuzzer#bin/fuzz-}"
done
