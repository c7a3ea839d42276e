#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "tests/fake_github/api.hpp"
#include "tests/fake_github/workflows.hpp"

// Workflow runs, their caches, and check runs.
namespace benchwarmer::fake {
namespace {

constexpr size_t kMaxTextBytes = 65535;
constexpr size_t kMaxAnnotations = 50;

const std::string& workflowInPath(const Exchange& exchange) {
  const std::string& file = exchange.wildcards[0];
  if (!hasWorkflow(exchange.world, *exchange.repository, file)) throw Refusal();
  return file;
}

Response dispatch(Exchange& exchange) {
  World& world = exchange.world;
  const std::string& file = workflowInPath(exchange);
  if (int& lag = exchange.repository->dispatchesUntilWorkflowIsKnown; lag > 0) {
    if (--lag % 2 == 0) throw Refusal();
    throw Refusal(422, "Workflow does not have 'workflow_dispatch' trigger");
  }
  std::string_view branch = exchange.body["ref"].view();
  consumePrefix(branch, "refs/heads/");
  if (!exchange.repository->branches.contains(std::string(branch))) {
    throw Refusal(422, fmt::format("No ref found for: {}", branch));
  }
  if (exchange.body["inputs"].dump().size() > kMaxTextBytes) {
    throw Refusal(422, "inputs are too large");
  }
  Strings inputs;
  for (const auto& [name, value] : exchange.body["inputs"].members()) {
    inputs[std::string(name)] = value.string();
  }
  const WorkflowRun& run =
      dispatchWorkflow(world, *exchange.repository, file, std::string(branch), inputs);
  const bool asked = exchange.body["return_run_details"].booleanOr(false) ||
                     lookUp(exchange.request.headers, "x-github-api-version") == "2026-03-10";
  if (!asked || !world.dispatchGivesRunId) return {204};
  const Object details = runJson(world, run);
  return reply(Object{{"workflow_run_id", run.id},
                      {"run_url", details.at("url")},
                      {"html_url", details.at("html_url")}});
}

Response listRuns(Exchange& exchange) {
  const std::string& file = workflowInPath(exchange);
  const std::string event = exchange.parameter("event");
  std::vector<const WorkflowRun*> listed;
  for (const auto& [id, run] : exchange.world.runs) {
    if (run.repositoryId == exchange.repository->id && run.file == file &&
        (event.empty() || run.event == event)) {
      listed.push_back(&run);
    }
  }
  std::reverse(listed.begin(), listed.end());
  return exchange.page(
      listed.size(), [&](size_t index) { return Json(runJson(exchange.world, *listed[index])); },
      "workflow_runs");
}

WorkflowRun& runInPath(const Exchange& exchange) {
  const auto found = exchange.world.runs.find(exchange.number());
  if (found == exchange.world.runs.end() || found->second.repositoryId != exchange.repository->id) {
    throw Refusal();
  }
  return found->second;
}

Response cancelRun(Exchange& exchange) {
  WorkflowRun& run = runInPath(exchange);
  if (run.status == "completed") {
    throw Refusal(409, "Cannot cancel a workflow run that is completed.");
  }
  exchange.world.setRunStatus(run, "completed", "cancelled");
  return reply(Object(), 202);
}

Response listCaches(Exchange& exchange) {
  return exchange.pageOf(
      exchange.world.cacheKeys[exchange.repository->id],
      [&](const std::string& key) { return key.starts_with(exchange.parameter("key")); },
      [](const World& world, const std::string& key) {
        const Cache& cache = world.caches.at(key);
        return Object{{"id", cache.id},
                      {"key", key},
                      {"size_in_bytes", cache.bytes},
                      {"last_accessed_at", preciseTimestamp(cache.lastUsedAt)}};
      },
      "actions_caches");
}

Response deleteCache(Exchange& exchange) {
  const auto isMeant = [&](const std::string& key) {
    return exchange.world.caches.at(key).id == exchange.number();
  };
  if (std::erase_if(exchange.world.cacheKeys[exchange.repository->id], isMeant) == 0) {
    throw Refusal();
  }
  return {204};
}

CheckRun edited(CheckRun check, json::View body) {
  const json::View output = body["output"];
  check.name = body["name"].stringOr(check.name);
  check.externalId = body["external_id"].stringOr(check.externalId);
  check.detailsUrl = body["details_url"].stringOr(check.detailsUrl);
  check.status = body["conclusion"] ? "completed" : body["status"].stringOr(check.status);
  check.conclusion =
      check.status == "completed" ? body["conclusion"].stringOr(check.conclusion) : "";
  check.title = output["title"].stringOr(check.title);
  check.summary = output["summary"].stringOr(check.summary);
  check.text = output["text"].stringOr(check.text);
  if (check.status == "completed" && check.conclusion.empty()) {
    throw Refusal(422, "conclusion is missing");
  }
  if (std::max(check.summary.size(), check.text.size()) > kMaxTextBytes) {
    throw Refusal(422, "Only 65535 characters are allowed");
  }
  const auto annotations = output["annotations"].items();
  if (annotations.size() > kMaxAnnotations) throw Refusal(422, "No more than 50 items are allowed");
  for (const json::View note : annotations) {
    if (note["title"].stringOr().size() > 255) {
      throw Refusal(422, "Only 255 characters are allowed");
    }
    check.annotations.push_back({note["path"].string(), note["start_line"].integer(),
                                 note["annotation_level"].string(), note["title"].stringOr(),
                                 note["message"].string()});
  }
  return check;
}

Response createCheck(Exchange& exchange) {
  World& world = exchange.world;
  const std::string sha = exchange.body["head_sha"].string();
  if (!world.commits.contains(sha)) throw Refusal(422, "No commit found for SHA: " + sha);
  world.checks.push_back(edited({world.newId(), exchange.repository->id, sha}, exchange.body));
  return reply(checkJson(world, world.checks.back()), 201);
}

Response updateCheck(Exchange& exchange) {
  CheckRun& check = exchange.byId(exchange.world.checks);
  check = edited(check, exchange.body);
  return reply(checkJson(exchange.world, check));
}

Response listChecks(Exchange& exchange) {
  const std::string name = exchange.parameter("check_name");
  const bool latestOnly = exchange.parameter("filter") != "all";
  const auto& oldestFirst = exchange.world.checks;
  std::set<std::string> names;
  return exchange.pageOf(
      std::vector<CheckRun>(oldestFirst.rbegin(), oldestFirst.rend()),
      [&](const CheckRun& check) {
        return check.repositoryId == exchange.repository->id &&
               check.sha == exchange.wildcards[0] && (name.empty() || name == check.name) &&
               (names.insert(check.name).second || !latestOnly);
      },
      checkJson, "check_runs");
}

}  // namespace

std::vector<Route> actionsRoutes() {
  return {
      {"POST", "@/actions/workflows/*/dispatches", "actions:write", dispatch},
      {"GET", "@/actions/workflows/*/runs", "actions:read", listRuns},
      {"GET", "@/actions/runs/*", "actions:read",
       [](Exchange& e) { return reply(runJson(e.world, runInPath(e))); }},
      {"POST", "@/actions/runs/*/cancel", "actions:write", cancelRun},
      {"GET", "@/actions/caches", "actions:read", listCaches},
      {"DELETE", "@/actions/caches/*", "actions:write", deleteCache},
      {"POST", "@/check-runs", "checks:write", createCheck},
      {"PATCH", "@/check-runs/*", "checks:write", updateCheck},
      {"GET", "@/commits/*/check-runs", "checks:read", listChecks},
  };
}

}  // namespace benchwarmer::fake
