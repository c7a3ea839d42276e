#!/usr/bin/env bash
# Measures the Lake project in this checkout and uploads the run. docs/workflows.md has the settings.
#
#   bench.sh [LIBRARY] ENDPOINT  measure, then upload
#   bench.sh measure             only measure
#   bench.sh upload              only upload what was measured
set -euo pipefail

work=${RUNNER_TEMP:-$(git rev-parse --absolute-git-dir)/benchwarmer}
artifact=$work/result/run.tar.gz
answer=$work/answer
cache=${GITHUB_WORKSPACE:-$work}/build.cache
binary=$work/bench/benchwarmer-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
mkdir -p "$work/bench" "$work/result"

# The App says what a job is for as `PURPOSE [K/N [MODULE,...]]`. K/N makes the job one of N shards,
# and the modules are those of a further round.
IFS=' ' read -r purpose shard again <<<"${BENCH_MODE:-}"

# The project's code inherits our environment, so the token leaves it first.
token=${BENCH_AUTH_TOKEN:-}
unset BENCH_AUTH_TOKEN

die() {
  echo "bench.sh: $*" >&2
  exit 1
}

endpoint() {
  local url=${BENCH_API_ENDPOINT:-}
  url=${url//[[:space:]]/}
  [[ $url == http*://* ]] || die "BENCH_API_ENDPOINT must be the server's URL, with its http:// or https://"
  echo "${url%/}"
}

repository() {
  local name=${BENCH_REPOSITORY:-${GITHUB_REPOSITORY:-$(git remote get-url origin)}}
  [[ ${name%.git} =~ ([^/:]+/[^/]+)/?$ ]] || die "set BENCH_REPOSITORY to OWNER/NAME"
  echo "${BASH_REMATCH[1]}"
}

event() { jq -r "$1" "$GITHUB_EVENT_PATH"; }

# output NAME VALUE: a step's output, of any number of lines.
output() {
  local mark=end-$RANDOM$RANDOM$RANDOM
  printf '%s<<%s\n%s\n%s\n' "$1" "$mark" "$2" "$mark" >>"${GITHUB_OUTPUT:-/dev/null}"
}

# request BEARER CURL_ARGUMENT...: sets $status, and leaves the body in $answer.
request() {
  : >"$answer"
  status=$(curl -sS --connect-timeout 30 --speed-limit 1 --speed-time 600 -o "$answer" -w '%{http_code}' \
    -H @<(printf '%s' "${1:+Authorization: Bearer ${1//[[:space:]]/}}") "${@:2}") || status=000
  [[ $status == 2* ]]
}

# Repeats a request while it fails in a way that may pass: by default for about four minutes.
retry() {
  local attempt
  for ((attempt = 1; ; attempt++)); do
    "$@" && return
    [[ $status == @(000|408|429|5??) && $attempt -lt ${BENCH_ATTEMPTS:-9} ]] || return 1
    sleep $((1 << (attempt - 1)))
  done
}

refusal() {
  if [[ $status == 000 ]]; then echo "no answer"; else echo "HTTP $status: $(head -c 500 "$answer")"; fi
}

# Leaves no file if the server has no build for this kind of machine.
download_binary() {
  local url suffix
  url=${BENCH_RUNNER_URL:-$(endpoint)/-/runner}/${binary##*/}
  rm -f "$binary"
  for suffix in .sha256 ""; do
    if retry request "" -L "$url$suffix"; then
      mv "$answer" "$binary$suffix"
    elif [[ $status != 404 ]]; then
      die "cannot download the benchwarmer command: $(refusal)"
    fi
  done
}

find_binary() {
  benchwarmer=${BENCHWARMER_BIN:-}
  [[ -z $benchwarmer ]] || return 0
  [[ -z ${BENCH_RUNNER_URL:-}${BENCH_API_ENDPOINT:-} ]] || download_binary
  if [[ -f $binary ]]; then
    [[ $(sha256sum <"$binary" | head -c 64) == "$(head -c 64 "$binary.sha256")" ]] ||
      die "${binary##*/} does not match its checksum, so it was not run"
    chmod +x "$binary"
    benchwarmer=$binary
  else
    benchwarmer=$(command -v benchwarmer) ||
      die "found no ${binary##*/}. Use a runner of the server's architecture, or build Benchwarmer" \
        "on this machine and put 'benchwarmer' on PATH or in BENCHWARMER_BIN."
  fi
}

find_lean() {
  PATH=$PATH:${ELAN_HOME:-$HOME/.elan}/bin
  command -v lake >/dev/null && return
  [[ -n ${GITHUB_ACTIONS:-} ]] || die "'lake' is not on PATH: install Lean with elan"
  curl -fsSL --retry 5 https://elan.lean-lang.org/elan-init.sh | sh -s -- -y --no-modify-path --default-toolchain none
}

# actions/checkout leaves out submodules and LFS files unless it is asked for them. The build may
# not need what cannot be fetched, so that is no failure.
complete_checkout() {
  [[ -n ${GITHUB_ACTIONS:-} ]] || return 0
  git submodule update --quiet --init --recursive || echo "bench.sh: some submodules could not be fetched" >&2
  # shellcheck disable=SC2016
  local pull='[ -z "$(git ls-files ":(top,attr:filter=lfs)")" ] || { git lfs install --local --skip-repo && git lfs pull; }'
  { sh -c "$pull" && git submodule foreach --quiet --recursive "$pull"; } ||
    echo "bench.sh: some Git LFS files could not be fetched" >&2
}

# Lake clones a private package from the bundle of that name, so this job needs no credential.
use_bundled_dependencies() {
  local bundles=("$work"/dependencies/*.bundle)
  [[ -f ${bundles[0]} ]] || return 0
  LAKE_PKG_URL_MAP=$(jq -cn '$ARGS.positional | INDEX("«" + (split("/")[-1] | rtrimstr(".bundle")) + "»")' \
    --args "${bundles[@]}")
  export LAKE_PKG_URL_MAP
}

prepare_job() {
  find_binary
  find_lean
  complete_checkout
  use_bundled_dependencies
}

# A cache is saved under its own digest, so only that of a trusted run can be asked for.
cache_key() { echo "benchwarmer/$(repository)/$1"; }

cache_keys() {
  local digests digest keys=()
  rm -f "$cache"
  # Even in a full run, a shard needs the products of the modules that other shards measure.
  [[ $purpose != @(full|weekly) || -n $shard ]] || return 0
  [[ -n ${BENCH_CACHE_DIGESTS:-} ]] || return 0
  IFS=, read -ra digests <<<"$BENCH_CACHE_DIGESTS"
  for digest in "${digests[@]:0:9}"; do keys+=("$(cache_key "$digest")"); done
  output best "${keys[0]}"
  output all "$(printf '%s\n' "${keys[@]}")"
}

# Sets $arguments to the command that serves the job's purpose.
choose_command() {
  local targets target
  read -ra targets <<<"${BENCH_LIBRARY_NAME:-}"
  arguments=(run "${targets[@]}")
  case $purpose in
    "" | changes) ;;
    reach) arguments+=(--reach) ;;
    full) arguments+=(--full) ;;
    weekly) arguments+=(--full --trace-slowest 10 --advise) ;;
    first-look) arguments+=(--first-look) ;;
    fix)
      arguments=(fix ${GITHUB_STEP_SUMMARY:+--summary "$GITHUB_STEP_SUMMARY"})
      for target in "${targets[@]}"; do arguments+=(--target "$target"); done
      ;;
    *) die "BENCH_MODE must be full, weekly or empty, not '$purpose'" ;;
  esac
  [[ -z $shard ]] || arguments+=(--shard "$shard")
  [[ -z $again ]] || arguments+=("--again=$again")
  [[ -z ${BENCH_BASE:-} ]] || arguments+=(--base "$BENCH_BASE")
}

# Other jobs give a part of a run, or edits, which only the App can use.
gives_run() { [[ -z $shard && $purpose != @(first-look|fix) ]]; }

saves_cache() { [[ ${BENCH_TRUSTED:-} == true ]] && gives_run; }

# Sets $result to the command's exit code: a partial run fails, yet leaves an artifact to upload.
measure() {
  local arguments
  choose_command
  prepare_job
  if [[ -n ${BENCH_CONFIG+given} ]]; then
    printf '%s\n' "$BENCH_CONFIG" >"$work/benchwarmer.toml"
    arguments+=(--config "$work/benchwarmer.toml")
  fi
  [[ ! -f $cache || -z ${BENCH_CACHE_DIGESTS:-} ]] ||
    arguments+=(--restore-cache "$cache" --cache-digest "$BENCH_CACHE_DIGESTS")
  if saves_cache; then arguments+=(--save-cache "$cache"); fi
  rm -f "$artifact"
  result=0
  "$benchwarmer" "${arguments[@]}" --output "$artifact" || result=$?
  [[ -f $artifact ]] || die "measuring failed before it gave any result"
  if saves_cache && [[ -f $cache ]]; then output key "$(cache_key "$(sha256sum <"$cache" | head -c 64)")"; fi
  if gives_run && [[ -n ${GITHUB_STEP_SUMMARY:-} ]]; then
    "$benchwarmer" report "$artifact" --markdown >>"$GITHUB_STEP_SUMMARY" || true
  fi
}

require_credentials() {
  [[ -n $token${ACTIONS_ID_TOKEN_REQUEST_URL:-} ]] || die "set BENCH_AUTH_TOKEN to one of the server's tokens"
}

# An OIDC token lasts minutes, so each attempt gets its own.
send_artifact() {
  local bearer=$token
  if [[ -z $bearer ]]; then
    request "$ACTIONS_ID_TOKEN_REQUEST_TOKEN" --get --data-urlencode "audience=$(endpoint)" \
      "$ACTIONS_ID_TOKEN_REQUEST_URL" || return
    bearer=$(jq -r .value "$answer")
  fi
  request "$bearer" -X POST -T "$artifact" -H 'Content-Type: application/gzip' "$@"
}

# Whether the workflow's own event is about this very commit, on the default branch.
is_default_branch_tip() {
  [[ $1 == "${GITHUB_SHA:-}" && ${GITHUB_REF:-} == "refs/heads/$(event .repository.default_branch)" ]]
}

# The default branch as this clone knows it: origin's, or else a local one of the usual names.
default_branch() {
  local ref
  for ref in refs/remotes/origin/{HEAD,main,master} refs/heads/{main,master}; do
    git rev-parse --quiet --verify "$ref" 2>/dev/null && return
  done
  return 1
}

# Outside Actions, git tells what belongs in the history. Prints why this commit does not.
why_not_history() {
  local tip
  if ! tip=$(default_branch) && (($(git for-each-ref refs/heads | wc -l) > 1)); then
    echo "git does not know which branch is the default one"
  elif [[ -n $tip ]] && ! git merge-base --is-ancestor "$1" "$tip" 2>/dev/null; then
    echo "it is not on the default branch"
  elif [[ -n $(git status --porcelain --untracked-files=no) ]]; then
    echo "files have been edited since it was committed"
  fi
}

upload() {
  local reason server name sha trusted=${BENCH_TRUSTED:-} headers=()
  server=$(endpoint)
  name=$(repository)
  sha=${BENCH_SHA:-$(git rev-parse HEAD)}
  require_credentials
  [[ -f $artifact ]] || die "there is nothing to upload: measure first"
  if [[ -n ${GITHUB_EVENT_PATH:-} && $name == "${GITHUB_REPOSITORY:-}" ]]; then
    if [[ $(event .repository.private) != false ]]; then
      headers+=(-H "X-Benchwarmer-Visibility: private")
    elif [[ ${GITHUB_RUN_ATTEMPT:-1} == 1 ]]; then
      # A re-run replays its old event, and the repository may have turned private since.
      headers+=(-H "X-Benchwarmer-Visibility: public")
    fi
    headers+=(-H "X-Benchwarmer-Repository-Id: ${GITHUB_REPOSITORY_ID:-}")
    if [[ $sha == "$(event .after)" && $(event .created) == false ]]; then
      headers+=(-H "X-Benchwarmer-Parent: $(event .before)" -H "X-Benchwarmer-Commit-Time: $(event .head_commit.timestamp)")
    fi
    [[ -n $trusted ]] || trusted=$(is_default_branch_tip "$sha" && echo true || echo false)
  else
    [[ -z ${BENCH_VISIBILITY:-} ]] || headers+=(-H "X-Benchwarmer-Visibility: ${BENCH_VISIBILITY//[[:space:]]/}")
    if [[ -z $trusted ]] && reason=$(why_not_history "$sha") && [[ -n $reason ]]; then
      echo "bench.sh: this commit stays out of the history, as $reason. BENCH_TRUSTED=true overrides that." >&2
      trusted=false
    fi
  fi
  retry send_artifact "${headers[@]}" -H "X-Benchwarmer-Trusted: $trusted" "$server/$name/$sha" ||
    die "the upload failed: $(refusal)"
  echo "Uploaded the run of $name at $sha."
  sed -n 's/.*"message":"\([^"]*\)".*/\1\n/p' "$answer"
}

# For action.yml: judges HEAD against BENCH_BASE, with no server.
gate() {
  prepare_job
  git rev-parse --quiet --verify "$BENCH_BASE^{commit}" >/dev/null ||
    die "the base $BENCH_BASE was not fetched: give actions/checkout 'fetch-depth: 2' or more"
  "$benchwarmer" compare "$BENCH_BASE" HEAD --summary "$GITHUB_STEP_SUMMARY" \
    ${BENCH_GATE:+--fail-if-regression "$BENCH_GATE"} ${BENCH_BUDGET:+--fail-if-total "$BENCH_BUDGET"}
}

case $#:${1:-} in
  2:* | 1:http*://*)
    [[ $# == 1 ]] || BENCH_LIBRARY_NAME=$1
    BENCH_API_ENDPOINT=${!#}
    require_credentials
    measure
    upload
    exit "$result"
    ;;
  1:measure)
    measure
    exit "$result"
    ;;
  1:upload | 1:cache-keys | 1:gate) "${1//-/_}" ;;
  1:plan | 1:plan-pr | 1:reply | 1:open-issue | 1:trim-caches | 5:relay)
    scripts=$(dirname "$0")
    # shellcheck source=runner/without-app.sh
    source "$scripts/without-app.sh"
    "${1//-/_}" "${@:2}"
    ;;
  *)
    echo "usage: bench.sh [LIBRARY] ENDPOINT | bench.sh measure | bench.sh upload" >&2
    exit 2
    ;;
esac
