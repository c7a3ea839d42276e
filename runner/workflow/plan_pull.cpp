#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "analysis/conversation/bench_command.hpp"
#include "analysis/conversation/chosen_commits.hpp"
#include "analysis/conversation/replies.hpp"
#include "analysis/support/text.hpp"
#include "analysis/support/time.hpp"
#include "runner/project/project.hpp"
#include "runner/system/progress.hpp"
#include "runner/workflow/job.hpp"
#include "runner/workflow/open_requests.hpp"
#include "storage/archive/artifact.hpp"

namespace benchwarmer::workflow {
namespace {

constexpr const char* kNeedsNewerWorkflow =
    "needs a newer `bench-pr.yml` than this repository has. Copy it from Benchwarmer again.";

struct Commits {
  std::string head;
  std::string base;
  bool fork = false;
  bool baseOnDefaultBranch = false;
  bool baseMayBeFromFork = false;
};

// The first bench-pr.yml cannot cancel runs, and gives any base to self-hosted runners.
bool isFirstWorkflow() {
  return variable("BENCH_WORKFLOW_VERSION").empty();
}

void requireWriter(const ActionsJob& job) {
  const std::string login = job.event["comment"]["user"]["login"].string();
  const auto role = job.relay.findOnGitHub("collaborators/" + percentEncode(login) + "/permission");
  const std::string permission = role ? (*role)["permission"].stringOr() : "";
  if (permission != "admin" && permission != "write") throw Refusal(replies::noPermission(login));
}

void requireUsableConfig(const ActionsJob& job) {
  try {
    if (!findRepositoryConfig().enabled) throw Refusal(replies::disabled());
  } catch (const ConfigError& error) {
    throw Refusal(replies::configMistake(job.repository, job.webUrl(), error.what()));
  }
}

// Empty if they share no history.
std::string mergeBaseOf(const ActionsJob& job, const std::string& ref, const std::string& sha) {
  const auto comparison = job.relay.findOnGitHub(
      fmt::format("compare/{}...{}?per_page=1", percentEncode(ref, "/"), sha));
  return comparison ? (*comparison)["merge_base_commit"]["sha"].string() : "";
}

std::string findBase(const ActionsJob& job, json::View pull, const std::string& head,
                     const std::string& ref) {
  if (ref.empty()) {
    // Once it is closed, the branch may be gone, or hold the pull request's own commits.
    const std::string tip = pull["base"][pull["state"].view() == "open" ? "ref" : "sha"].string();
    std::string base = mergeBaseOf(job, tip, head);
    if (base.empty()) throw Refusal(replies::lookUpRefused("It shares no history with " + tip));
    return base;
  }
  if (!isWellFormedRef(ref)) throw Refusal(replies::unknownBase(ref));
  const auto commit = job.relay.findOnGitHub("commits/" + percentEncode(ref, "/") + "?per_page=1");
  if (!commit) throw Refusal(replies::unknownBase(ref));
  return (*commit)["sha"].string();
}

Commits findCommits(const ActionsJob& job, const BenchCommand& command) try {
  const std::string path = fmt::format("pulls/{}", job.pullRequest());
  const json::Document pull = job.relay.github("GET", path);
  const json::View source = pull["head"]["repo"];
  Commits commits{.fork = source["id"].integerOr(0) != pull["base"]["repo"]["id"].integer()};
  const bool pushedSince =
      commits.fork && parseTimestamp(source["pushed_at"].stringOr()) >
                          parseTimestamp(job.event["comment"]["created_at"].view());
  commits.head = chooseHead(pull["head"]["sha"].string(), command, pushedSince, [&] {
    std::vector<std::string> listed;
    job.relay.forEachOnGitHub(path + "/commits", "",
                              [&](json::View commit) { listed.push_back(commit["sha"].string()); });
    return listed;
  });
  commits.base = findBase(job, pull.root(), commits.head, command.base);
  if (commits.base == commits.head) throw Refusal(replies::nothingToCompare(commits.head));
  commits.baseOnDefaultBranch = mergeBaseOf(job, job.defaultBranch(), commits.base) == commits.base;
  commits.baseMayBeFromFork = !command.base.empty() && !commits.baseOnDefaultBranch &&
                              mayBeFromFork(command.base, commits.base);
  if (commits.baseMayBeFromFork && isFirstWorkflow()) {
    throw Refusal(fmt::format("Nothing was measured: a base on no branch {}", kNeedsNewerWorkflow));
  }
  return commits;
} catch (const HttpError& error) {
  throw Refusal(replies::lookUpRefused(error.what()));
}

// Only a run that is trusted, complete and measured as this command measures will do.
bool hasUsableRun(const ActionsJob& job, const std::string& sha) try {
  const json::Document runs =
      job.relay.server(fmt::format("-/api/repositories/{}/runs?q={}", job.repository, sha));
  int64_t latest = 0;
  for (const json::View run : runs["items"].items()) {
    if (run["commit"].view() == sha && run["trusted"].boolean() && run["complete"].boolean()) {
      latest = std::max(latest, run["run"].integer());
    }
  }
  if (latest == 0) return false;
  const std::string path = fmt::format("{}/{}/artifact?run={}", job.repository, sha, latest);
  return readArtifact(job.relay.download(path)).run.method == kMethod;
} catch (const std::runtime_error& error) {
  note(fmt::format("No stored run of the base: {}", error.what()));
  return false;
}

void writeOutputs(const std::map<std::string, std::string>& outputs) {
  std::ofstream file(variable("GITHUB_OUTPUT"), std::ios::app);
  for (const auto& [name, value] : outputs) file << name << '=' << value << '\n';
  if (!file.flush()) throw std::runtime_error("cannot write to GITHUB_OUTPUT");
}

// A request is worth answering even where these fail.
void acknowledge(const ActionsJob& job) try {
  const int64_t comment = job.event["comment"]["id"].integer();
  job.relay.github("POST", fmt::format("issues/comments/{}/reactions", comment),
                   R"({"content": "eyes"})");
  if (!isFirstWorkflow()) withdrawEarlierRequests(job, replies::superseded);
} catch (const HttpError& error) {
  note(error.what());
}

std::string startMeasuring(const ActionsJob& job, const BenchCommand& command) {
  requireUsableConfig(job);
  const Commits commits = findCommits(job, command);
  acknowledge(job);
  const int64_t status =
      job.say(fmt::format("{}⏳ Measuring {} against {} {}{}. The report will appear here.",
                          statusMarker(job, commits.head), replies::commit(commits.head),
                          command.base.empty() ? "its base" : replies::code(command.base),
                          replies::commit(commits.base), replies::logLink(job.logUrl())));
  // In a second attempt, the PR's code has already had the chance to replace this run's artifacts.
  const bool trusted = commits.baseOnDefaultBranch && variable("GITHUB_RUN_ATTEMPT") == "1";
  writeOutputs({{"comment", std::to_string(status)},
                {"head", commits.head},
                {"base", commits.base},
                {"fork", commits.fork || commits.baseMayBeFromFork ? "true" : "false"},
                {"mode", command.full ? "full" : ""},
                {"measure_base", hasUsableRun(job, commits.base) ? "" : "true"},
                {"base_trusted", trusted ? "true" : ""},
                {"base_fork", commits.baseMayBeFromFork ? "true" : ""}});
  return commits.base;
}

}  // namespace

std::string planPull(const ActionsJob& job) try {
  const auto command = parseBenchCommand(job.event["comment"]["body"].stringOr());
  if (!command) return "";
  requireWriter(job);
  if (command->verb == BenchCommand::Verb::measure) return startMeasuring(job, *command);
  if (command->verb == BenchCommand::Verb::help) {
    job.say(command->misread.empty() ? replies::help() : replies::notUnderstood(command->misread));
  } else if (command->verb == BenchCommand::Verb::fix) {
    job.say(replies::fixNeedsApp());
  } else if (isFirstWorkflow()) {
    job.say(fmt::format("`!bench cancel` {}", kNeedsNewerWorkflow));
  } else if (withdrawEarlierRequests(job, replies::cancelled) == 0) {
    job.say(replies::nothingToCancel());
  }
  return "";
} catch (const Refusal& refusal) {
  job.say(refusal.what());
  return "";
}

}  // namespace benchwarmer::workflow
