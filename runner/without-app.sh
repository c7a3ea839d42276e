# shellcheck shell=bash
# The bot's part, for repositories that have no App. bench.sh reads this file for those steps.
# They run on the default branch's checkout, never beside a PR's code.
: "${scripts:?}" "${work:?}" "${answer:?}" "${token?}" "${status=}"

log="[log]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID)"

field() { jq -r "$1" "$answer"; }

ask_server() { retry request "$token" "$(endpoint)/$1"; }

# github METHOD PATH [JSON]. A POST is sent once, since one that fails may still have taken effect.
github() {
  local call=(request "$GITHUB_TOKEN" -X "$1" -H 'Accept: application/vnd.github+json')
  [[ $1 == POST ]] || call=(retry "${call[@]}")
  if [[ $# == 3 ]]; then
    printf '%s' "$3" >"$work/body.json"
    call+=(-H 'Content-Type: application/json' --data-binary "@$work/body.json")
  fi
  "${call[@]}" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$2" || die "GitHub refused $1 $2: $(refusal)"
}

as_body() { printf '%s' "$1" | jq -Rs '{body: .}'; }

say() { github POST "issues/$(event .issue.number)/comments" "$(as_body "$1")"; }

# plan [BASE]: gathers all that the measuring job needs, so that it gets no secret.
plan() {
  [[ -n $token ]] || die "the secret BENCH_AUTH_TOKEN is not set"
  cp "$scripts/bench.sh" "$work/bench/"
  download_binary
  [[ ! -f benchwarmer.toml ]] || output config "$(cat benchwarmer.toml)"
  if ask_server "-/runner/$GITHUB_REPOSITORY/cache-digests?base=${1:-}"; then
    output cache_digests "$(cat "$answer")"
  fi
}

# Prints the comment's first `!bench` or `!bench full` that is not quoted, code or hidden.
find_command() {
  local line fence="" hidden="" fence_pattern='^ {0,3}(```+|~~~+)'
  while IFS= read -r line; do
    if [[ -n $fence ]]; then
      [[ ! $line =~ ^\ {0,3}$fence+[[:space:]]*$ ]] || fence=""
    elif [[ -n $hidden || $line =~ ^\ {0,3}\<!-- ]]; then
      hidden=$([[ $line == *--\>* ]] || echo yes)
    elif [[ $line =~ $fence_pattern ]]; then
      fence=${BASH_REMATCH[1]}
    elif [[ ${line,,} =~ ^\ {0,3}!bench([[:space:]]+(full))?[[:space:]]*$ ]]; then
      echo "!bench${BASH_REMATCH[2]:+ full}"
      return
    fi
  done < <(event '.comment.body | gsub("\u00a0"; " ")')
}

plan_pr() {
  local command head base branch fork
  command=$(find_command)
  [[ -n $command ]] || return 0
  github GET "collaborators/$(event .comment.user.login)/permission"
  if [[ $(field .permission) != @(admin|write) ]]; then
    say "Only people with write access can start a benchmark."
    return
  fi
  github GET "pulls/$(event .issue.number)"
  head=$(field .head.sha)
  branch=$(field .base.ref)
  fork=$(field '.head.repo.id != .base.repo.id')
  if [[ $fork == true && $(field '.head.repo.pushed_at // ""') > $(event .comment.created_at) ]]; then
    say "The fork was pushed to after this request. Look at the new commits, then ask again."
    return
  fi
  github GET "compare/$(field '.base.ref | @uri')...$head?per_page=1"
  base=$(field .merge_base_commit.sha)
  github POST "issues/comments/$(event .comment.id)/reactions" '{"content": "eyes"}'
  say "⏳ Measuring \`${head:0:7}\` against merge base \`${base:0:7}\` ($log)."
  output comment "$(field .id)"
  output head "$head"
  output base "$base"
  output fork "$fork"
  [[ $command != *full ]] || output mode full
  plan "$base"
  ask_server "$GITHUB_REPOSITORY/$base/report/weekly" || output measure_base true
  # In a second attempt, the PR's code has already had the chance to replace this run's artifacts.
  [[ $branch != "$(event .repository.default_branch)" || $GITHUB_RUN_ATTEMPT != 1 ]] || output base_trusted true
}

# The value of a top-level number or percentage in benchwarmer.toml.
setting() {
  [[ ! -f benchwarmer.toml ]] ||
    sed -nE "/^\s*\[/q; s/^(\xEF\xBB\xBF)?\s*$1\s*=\s*[\"']?\s*([0-9._]+).*/\2/p" benchwarmer.toml | tr -d _
}

reply() {
  local text="⚠️ The benchmark failed, so there is no report. See the $log."
  local query
  query="base=$BENCH_BASE&threshold=$(setting threshold)&floor=$(setting floor)"
  if [[ $BENCH_RESULT == cancelled ]]; then
    text="The benchmark was cancelled ($log)."
  elif [[ $BENCH_RESULT != skipped ]] && ask_server "$GITHUB_REPOSITORY/$BENCH_SHA/report/pr?$query"; then
    text=$(field .markdown)
    [[ $BENCH_RESULT == success ]] || text+=$'\n\n'"The run had errors: see the $log."
  fi
  github PATCH "issues/comments/$BENCH_COMMENT" "$(as_body "$text")"
}

open_issue() {
  ask_server "$GITHUB_REPOSITORY/$GITHUB_SHA/report/weekly" || die "there is no report: $(refusal)"
  github POST issues "$(jq --arg date "$(date -u +%F)" \
    '{title: "Weekly Benchmark Report - \($date)", body: .markdown}' "$answer")"
}
