#include "tests/fake_github/fake_github.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/text.hpp"
#include "tests/fake_github/turn.hpp"
#include "tests/fake_github/workflows.hpp"

// The controls that a test has and no person does: settings, waiting, faults and runs.
namespace benchwarmer::fake {
namespace {

template <typename Item, typename Describe>
std::string describeLatest(const std::vector<Item>& items, size_t count, Describe describe) {
  std::string text;
  for (size_t i = items.size() - std::min(items.size(), count); i < items.size(); ++i) {
    text += "\n  " + describe(items[i]);
  }
  return text;
}

std::string describeTraffic(const State& state) {
  std::string text = describeLatest(state.deliveries, 10, [](const Delivery& delivery) {
    return fmt::format("webhook {} {} -> {}", delivery.event, delivery.action,
                       delivery.status.value_or(-1));
  });
  text += describeLatest(state.calls, 30, [](const Call& call) {
    return fmt::format("{} {} {} -> {}", call.method, call.target, shorten(call.body, 300),
                       call.status);
  });
  for (const auto& [id, run] : state.runs) text += run.log.empty() ? "" : "\n" + run.log;
  return text;
}

std::vector<Comment> commentsByBots(State& state, const std::string& repository, int number) {
  const int64_t id = state.repository(repository).id;
  std::vector<Comment> found;
  std::copy_if(state.comments.begin(), state.comments.end(), std::back_inserter(found),
               [&](const Comment& comment) {
                 return comment.repositoryId == id && comment.number == number &&
                        comment.author.ends_with("[bot]");
               });
  return found;
}

}  // namespace

std::string shippedWorkflow(const std::string& name) {
  return readFile(fs::path(SOURCE_DIR) / "workflows" / name);
}

Files leanProjectFiles() {
  return {{"lakefile.toml", "name = \"example\"\n"},
          {"lean-toolchain", "leanprover/lean4:v4.33.0\n"},
          {"Example.lean", "-- empty\n"},
          {kWorkflowPath, shippedWorkflow()}};
}

Fault primaryRateLimit(int seconds) {
  return {.status = 403,
          .message = "API rate limit exceeded for installation.",
          .headers = {{"x-ratelimit-remaining", "0"},
                      {"x-ratelimit-reset", std::to_string(currentTime() + seconds)}}};
}

Fault secondaryRateLimit(int seconds) {
  return {.status = 403,
          .message = "You have exceeded a secondary rate limit.",
          .headers = {{"retry-after", std::to_string(seconds)}}};
}

FakeGitHub::FakeGitHub() : world_(std::make_unique<World>()) {
  writeFileDurably(privateKeyFile(), world_->appKey.pem(), 0600);
}

FakeGitHub::~FakeGitHub() = default;

std::string FakeGitHub::webUrl() const {
  return world_->url;
}
std::string FakeGitHub::apiUrl() const {
  return world_->apiUrl();
}
std::string FakeGitHub::oidcIssuer() const {
  return world_->issuer();
}
fs::path FakeGitHub::privateKeyFile() const {
  return world_->directory.path() / "app.pem";
}

Strings FakeGitHub::serverEnvironment() const {
  const std::lock_guard lock(world_->mutex);
  return {{"BENCHWARMER_APP_ID", std::to_string(world_->app.id)},
          {"BENCHWARMER_PRIVATE_KEY_FILE", privateKeyFile()},
          {"BENCHWARMER_WEBHOOK_SECRET", world_->app.webhookSecret},
          {"BENCHWARMER_GITHUB_API_URL", apiUrl()}};
}

void FakeGitHub::connect(const std::string& serverUrl) {
  Turn(*world_)->serverUrl = serverUrl;
}

State FakeGitHub::state() const {
  const std::lock_guard lock(world_->mutex);
  return static_cast<const State&>(*world_);
}

void FakeGitHub::edit(const std::function<void(State&)>& change) {
  const std::lock_guard lock(world_->mutex);
  change(*world_);
  world_->changed.notify_all();
}

void FakeGitHub::waitUntil(const std::string& what, const std::function<bool(State&)>& condition,
                           std::chrono::seconds patience) const {
  std::unique_lock lock(world_->mutex);
  if (!world_->changed.wait_for(lock, patience, [&] { return condition(*world_); })) {
    throw std::runtime_error("waited in vain for " + what + describeTraffic(*world_));
  }
}

std::vector<Comment> FakeGitHub::botComments(const std::string& repository, int number) const {
  const std::lock_guard lock(world_->mutex);
  return commentsByBots(*world_, repository, number);
}

Comment FakeGitHub::awaitComment(const std::string& repository, int number,
                                 const std::string& text) const {
  Comment found;
  waitUntil("a comment with \"" + text + "\"", [&](State& state) {
    for (const Comment& comment : commentsByBots(state, repository, number)) {
      if (comment.body.find(text) != std::string::npos) found = comment;
    }
    return found.id != 0;
  });
  return found;
}

WorkflowRun FakeGitHub::awaitDispatch(const std::string& sha) {
  WorkflowRun found;
  waitUntil("a dispatch " + sha, [&](State& state) {
    for (const auto& [id, run] : state.runs) {
      if ((sha.empty() || lookUp(run.inputs, "sha") == sha) &&
          world_->awaitedRuns.insert(id).second) {
        found = run;
        return true;
      }
    }
    return false;
  });
  return found;
}

void FakeGitHub::awaitRuns(std::chrono::seconds patience) const {
  const auto allCompleted = [](State& state) {
    return std::all_of(state.runs.begin(), state.runs.end(),
                       [](const auto& entry) { return entry.second.status == "completed"; });
  };
  waitUntil("the workflow runs to end", allCompleted, patience);
}

void FakeGitHub::awaitCheckOf(const std::string& sha, std::chrono::seconds patience) const {
  const auto isChecked = [&](const State& state) {
    return std::ranges::any_of(state.checks, [&](const CheckRun& check) {
      return check.sha == sha && check.status == "completed";
    });
  };
  waitUntil("the check of " + sha, isChecked, patience);
}

void FakeGitHub::saveCache(const std::string& repository, const std::string& key) {
  const Turn world(*world_);
  world->addCache(world->repository(repository).id, key);
}

std::string FakeGitHub::oidcToken(int64_t runId, const std::string& audience,
                                  const Strings& claims) const {
  const std::lock_guard lock(world_->mutex);
  return world_->idToken(world_->runs.at(runId), audience, claims);
}

Reply FakeGitHub::upload(const WorkflowRun& run, const std::string& artifact) {
  std::unique_lock lock(world_->mutex);
  const std::string url =
      fmt::format("{}/{}/{}", world_->serverUrl, run.inputs.at("repository"), run.inputs.at("sha"));
  const Strings headers{
      {"Authorization", "Bearer " + world_->idToken(run, run.inputs.at("server"))},
      {"X-Benchwarmer-Trusted", run.inputs.at("trusted") == "true" ? "true" : "false"}};
  // A real job starts long after its dispatch was answered, and bench.sh retries a 503.
  Response response;
  for (int attempt = 0; attempt < 200; ++attempt) {
    lock.unlock();
    response = post(url, headers, artifact);
    lock.lock();
    if (response.status != 503) break;
    world_->changed.wait_for(lock, std::chrono::milliseconds(50));
  }
  return {response.status, response.body};
}

void FakeGitHub::startRun(int64_t runId) {
  const Turn world(*world_);
  world->setRunStatus(world->runs.at(runId), "in_progress");
}

void FakeGitHub::conclude(int64_t runId, const std::string& conclusion) {
  const Turn world(*world_);
  world->setRunStatus(world->runs.at(runId), "completed", conclusion);
}

Reply FakeGitHub::finish(const WorkflowRun& run, const std::string& artifact) {
  Reply uploaded = upload(run, artifact);
  conclude(run.id, uploaded.status == 200 ? "success" : "failure");
  return uploaded;
}

void FakeGitHub::fireSchedule(const std::string& repository) {
  const Turn world(*world_);
  const Repository& home = world->repository(repository);
  triggerWorkflows(*world, home, "schedule",
                   Json(Object{{"repository", repositoryJson(*world, home)}}).text);
}

void FakeGitHub::fail(const Fault& fault) {
  edit([&](State& state) { state.faults.push_back(fault); });
}

void FakeGitHub::clearFaults() {
  edit([](State& state) { state.faults.clear(); });
}

void FakeGitHub::expireTokens() {
  const Turn world(*world_);
  for (auto& [text, token] : world->tokens) token.expires = 0;
}

void FakeGitHub::setWebhooks(Webhooks mode) {
  Turn(*world_)->webhooks = mode;
}

void FakeGitHub::releaseWebhooks(bool newestFirst) {
  const Turn world(*world_);
  auto& all = world->deliveries;
  const auto held = std::find_if(all.begin(), all.end(),
                                 [](const Delivery& delivery) { return !delivery.status; });
  if (newestFirst) std::reverse(held, all.end());
  world->webhooks = Webhooks::send;
}

void FakeGitHub::redeliver(int64_t deliveryId) {
  const Turn world(*world_);
  for (const Delivery& delivery : world->deliveries) {
    if (delivery.id == deliveryId) return world->deliverAgain(delivery);
  }
  throw std::out_of_range("the fake GitHub made no such delivery");
}

}  // namespace benchwarmer::fake
