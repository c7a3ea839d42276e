# shellcheck shell=bash
# The steps for repositories that have no App, which bench.sh reads from this file. They run on the
# default branch's checkout, never beside a PR's code. `benchwarmer workflow` takes the bot's
# decisions, and this file carries its requests.
: "${scripts:?}" "${work:?}" "${answer:?}" "${token?}" "${status=}" "${benchwarmer=}"

log="[log]($GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID)"
message=$work/message

ask_server() { retry request "$token" "$(endpoint)/$1"; }

# ask_github METHOD PATH BODY_FILE. A POST is sent once, since one that fails may still have taken effect.
ask_github() {
  local call=(request "$GITHUB_TOKEN" -X "$1" -H 'Accept: application/vnd.github+json')
  [[ $1 == POST ]] || call=(retry "${call[@]}")
  [[ ! -s $3 ]] || call+=(-H 'Content-Type: application/json' --data-binary "@$3")
  "${call[@]}" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$2"
}

# relay github|server METHOD PATH FILE: sends the file, puts the answer in its place, and prints the status.
relay() {
  if [[ $1 == github ]]; then ask_github "${@:2}"; else ask_server "$3"; fi || true
  mv "$answer" "$4"
  echo "$status"
}

# Finds the command, or fails without ending the script.
fetch_command() {
  benchwarmer=$(find_binary >&2 && echo "$benchwarmer")
}

decide() {
  BENCH_AUTH_TOKEN=$token "$benchwarmer" workflow "$1" -- bash "$scripts/bench.sh" relay
}

# apologise METHOD PATH: the one answer that is left when the server does not give us the command.
apologise() {
  jq -n --arg body "⚠️ The benchmark failed: the \`benchwarmer\` command could not be fetched ($log)." '{$body}' >"$message"
  ask_github "$1" "$2" "$message" || die "GitHub refused $1 $2: $(refusal)"
  exit 1
}

# hand_over [BASE]: gathers all that the measuring job needs, so that it gets no secret.
hand_over() {
  [[ -n $token ]] || die "the secret BENCH_AUTH_TOKEN is not set"
  cp "$scripts/bench.sh" "$work/bench/"
  [[ ! -f benchwarmer.toml ]] || output config "$(cat benchwarmer.toml)"
  if ask_server "-/runner/$GITHUB_REPOSITORY/cache-digests?base=${1:-}"; then
    output cache_digests "$(cat "$answer")"
  fi
}

plan() {
  hand_over
  download_binary
}

plan_pr() {
  local base
  fetch_command || apologise POST "issues/$(event .issue.number)/comments"
  base=$(decide plan-pr)
  [[ -z $base ]] || hand_over "$base"
}

reply() {
  fetch_command || apologise PATCH "issues/comments/$BENCH_COMMENT"
  decide reply
}

trim_caches() {
  find_binary
  decide trim-caches
}

open_issue() {
  ask_server "$GITHUB_REPOSITORY/$GITHUB_SHA/report/weekly" || die "there is no report: $(refusal)"
  jq --arg date "$(date -u +%F)" '{title: "Weekly Benchmark Report - \($date)", body: .markdown}' "$answer" >"$message"
  ask_github POST issues "$message" || die "GitHub refused the issue: $(refusal)"
}
