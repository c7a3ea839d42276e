#include "tests/fake_github/workflows.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "tests/fake_github/expressions.hpp"
#include "tests/fake_github/steps.hpp"

namespace benchwarmer::fake {
namespace {

// Enterprise Server's limit, which is the lowest.
constexpr size_t kMaxInputs = 10;

std::string scalar(const YAML::Node& node, const std::string& fallback = "") {
  return node && node.IsScalar() ? node.Scalar() : fallback;
}

Strings expandAll(const YAML::Node& mapping, const Context& context) {
  Strings values;
  for (const auto& entry : mapping) {
    values[entry.first.Scalar()] = context.expand(scalar(entry.second));
  }
  return values;
}

Strings overlaid(Strings over, Strings under) {
  over.merge(under);
  return over;
}

YAML::Node loadWorkflow(const World& world, const std::string& sha, const std::string& path) {
  return YAML::Load(world.commits.at(sha).files.at(path));
}

Strings withDefaults(Strings given, const YAML::Node& trigger) {
  if (!trigger) throw InputError("Workflow does not have that trigger");
  Strings inputs;
  for (const auto& entry : trigger["inputs"]) {
    const std::string name = entry.first.Scalar();
    const auto value = given.extract(name);
    inputs[name] = value ? value.mapped() : scalar(entry.second["default"]);
  }
  if (!given.empty()) throw InputError("Unexpected inputs provided: " + given.begin()->first);
  if (inputs.size() > kMaxInputs) throw InputError("No more than 10 inputs are allowed");
  return inputs;
}

WorkflowRun& queueRun(World& world, WorkflowRun run) {
  run.id = world.newId();
  run.createdAt = currentTime();
  WorkflowRun& queued = world.runs[run.id] = run;
  world.setRunStatus(queued, "queued");
  return queued;
}

// What a workflow gets from the event or from its caller.
struct Scope {
  Strings inputs;
  Strings secrets;
  std::optional<Strings> mostPermissions;
  std::string jobPrefix;
};

class Execution {
 public:
  // Needs the world's lock held.
  Execution(World& world, WorkflowRun run)
      : world_(world),
        run_(std::move(run)),
        repository_(world.repositories.at(run_.repositoryId)) {}

  WorkflowRun perform() {
    try {
      const bool passed =
          runWorkflow(kWorkflowFolder + run_.file, {run_.inputs, repository_.secrets});
      run_.conclusion = !passed ? "failure" : run_.jobs.empty() ? "skipped" : "success";
    } catch (const std::exception& error) {
      run_.log += error.what();
      run_.conclusion = "startup_failure";
    }
    return run_;
  }

 private:
  Strings githubValues() const {
    return {{"repository", repository_.fullName()},
            {"repository_id", std::to_string(repository_.id)},
            {"event_name", run_.event},
            {"ref", run_.ref},
            {"sha", run_.sha},
            {"run_id", std::to_string(run_.id)},
            {"run_attempt", "1"},
            {"server_url", world_.url},
            {"api_url", world_.apiUrl()}};
  }

  bool stopped() const {
    const std::lock_guard lock(world_.mutex);
    return world_.stopping || world_.runs.at(run_.id).status == "completed";
  }

  // Jobs run in the file's order, so each must come after those that it needs.
  bool runWorkflow(const std::string& path, const Scope& scope) {
    std::unique_lock lock(world_.mutex);
    const YAML::Node workflow = loadWorkflow(world_, run_.sha, path);
    lock.unlock();
    Context common;
    common.add("github", githubValues());
    common.add("github.event", json::Document(run_.payload).root());
    common.add("inputs", scope.inputs);
    common.add("secrets", scope.secrets);
    common.add("vars", repository_.variables);
    std::map<std::string, Strings> outcomes;
    bool passed = true;
    for (const auto& entry : workflow["jobs"]) {
      const YAML::Node job = entry.second;
      Context context = common;
      for (const std::string& need : needsOf(job)) {
        context.add("needs." + need, outcomes.at(need));
        context.succeeded = context.succeeded && outcomes.at(need).at("result") == "success";
      }
      Strings& outcome = outcomes[entry.first.Scalar()] = {{"result", "skipped"}};
      if (stopped() || !context.allows(scalar(job["if"]))) continue;
      context.succeeded = true;
      JobRecord record = describeJob(scope.jobPrefix + entry.first.Scalar(), workflow, job, scope);
      const bool succeeded = job["uses"] ? callWorkflow(job, context, record)
                                         : runSteps(workflow, job, context, record);
      outcome["result"] = record.result = succeeded ? "success" : "failure";
      for (const auto& [name, value] : expandAll(job["outputs"], context)) {
        outcome["outputs." + name] = value;
      }
      if (!job["uses"]) run_.jobs.push_back(record);
      passed = passed && succeeded;
    }
    return passed;
  }

  static std::vector<std::string> needsOf(const YAML::Node& job) {
    if (!job["needs"]) return {};
    if (job["needs"].IsScalar()) return {job["needs"].Scalar()};
    return job["needs"].as<std::vector<std::string>>();
  }

  static JobRecord describeJob(const std::string& name, const YAML::Node& workflow,
                               const YAML::Node& job, const Scope& scope) {
    const YAML::Node permissions =
        job["permissions"] ? job["permissions"] : workflow["permissions"];
    if (!permissions) throw std::runtime_error(name + " leaves its permissions to the defaults");
    JobRecord record{
        .name = name,
        .cacheMode = scalar(job["cache-mode"], scalar(workflow["cache-mode"], "write")),
        .permissions = permissions.as<Strings>()};
    for (const auto& [permission, level] : record.permissions) {
      const std::string most =
          scope.mostPermissions ? lookUp(*scope.mostPermissions, permission) : "write";
      if (most != "write" && most != level) {
        throw std::runtime_error("the caller does not grant " + permission);
      }
    }
    // A runner is sent every secret that its job mentions, whether or not that step runs.
    const std::string text = YAML::Dump(job) + (workflow["env"] ? YAML::Dump(workflow["env"]) : "");
    for (const auto& [secret, value] : scope.secrets) {
      if (text.find("secrets." + secret) != std::string::npos) record.secrets.insert(secret);
    }
    return record;
  }

  bool callWorkflow(const YAML::Node& job, const Context& context, const JobRecord& record) {
    const std::string path = scalar(job["uses"]).substr(std::string_view("./").size());
    std::unique_lock lock(world_.mutex);
    const YAML::Node callee = loadWorkflow(world_, run_.sha, path);
    lock.unlock();
    return runWorkflow(
        path, {withDefaults(expandAll(job["with"], context), callee["on"]["workflow_call"]),
               expandAll(job["secrets"], context), record.permissions, record.name + "/"});
  }

  Strings machineEnvironment(const Machine& machine, Context& context) {
    Strings environment{{"GITHUB_ACTIONS", "true"},
                        {"GITHUB_WORKSPACE", machine.workspace()},
                        {"GITHUB_EVENT_PATH", machine.root.path() / "event.json"},
                        {"RUNNER_TEMP", machine.temporary()}};
    for (const auto& [name, value] : githubValues()) {
      std::string variable = "GITHUB_" + name;
      for (char& letter : variable) letter = static_cast<char>(std::toupper(letter));
      environment[variable] = value;
    }
    fs::create_directory(machine.workspace());
    fs::create_directory(machine.temporary());
    writeFile(environment.at("GITHUB_EVENT_PATH"), run_.payload);
    writeFile(machine.summaryFile(), "");
    const std::lock_guard lock(world_.mutex);
    environment.insert(world_.runnerEnvironment.begin(), world_.runnerEnvironment.end());
    context.values["runner.temp"] = {machine.temporary()};
    context.values["github.token"] = {world_.newToken("ghs_", machine.token)};
    if (lookUp(machine.token.permissions, "id-token") == "write") {
      environment["ACTIONS_ID_TOKEN_REQUEST_URL"] =
          world_.url + "/_services/id-token?api-version=2.0";
      environment["ACTIONS_ID_TOKEN_REQUEST_TOKEN"] =
          world_.newToken("", {.kind = Token::Kind::idTokenRequest, .runId = run_.id});
    }
    return environment;
  }

  bool runSteps(const YAML::Node& workflow, const YAML::Node& job, Context& context,
                JobRecord& record) {
    record.runsOn = context.expand(scalar(job["runs-on"]));
    record.timeoutMinutes = context.expand(scalar(job["timeout-minutes"], "360"));
    Token token{Token::Kind::job, kJobLogin, "", {{"metadata", "read"}}, {repository_.id}};
    for (const auto& [name, level] : record.permissions) {
      token.permissions[replaceAll(name, "pull-", "pull_")] = level;
    }
    Machine machine{world_, run_, token, record.cacheMode, run_.log};
    Strings environment = machineEnvironment(machine, context);
    environment.merge(
        overlaid(expandAll(job["env"], context), expandAll(workflow["env"], context)));
    for (const YAML::Node& step : job["steps"]) {
      if (stopped() || !context.allows(scalar(step["if"]))) continue;
      run_.log += fmt::format("[{}] {}\n", record.name, scalar(step["run"], scalar(step["uses"])));
      Strings outputs;
      const auto began = std::chrono::steady_clock::now();
      try {
        if (step["uses"]) {
          machine.useAction(scalar(step["uses"]), expandAll(step["with"], context));
        } else {
          machine.runScript(context.expand(scalar(step["run"])),
                            overlaid(expandAll(step["env"], context), environment), outputs);
        }
      } catch (const std::exception& error) {
        run_.log += fmt::format("Error: {}\n", error.what());
        context.succeeded = false;
      }
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
      record.seconds += taken.count();
      run_.log += fmt::format("[{}] The step took {:.1f}s\n", record.name, taken.count());
      context.add("steps." + scalar(step["id"]) + ".outputs", outputs);
    }
    record.summary = readFile(machine.summaryFile());
    return context.succeeded;
  }

  World& world_;
  WorkflowRun run_;
  Repository repository_;
};

WorkflowRun* nextToRun(World& world) {
  if (!world.runsWorkflows) return nullptr;
  for (auto& [id, run] : world.runs) {
    if (run.status == "queued") return &run;
  }
  return nullptr;
}

}  // namespace

bool hasWorkflow(const World& world, const Repository& repository, const std::string& file) {
  const std::string tip = world.resolve(repository, "HEAD");
  return !tip.empty() && world.commits.at(tip).files.contains(kWorkflowFolder + file);
}

WorkflowRun& dispatchWorkflow(World& world, const Repository& repository, const std::string& file,
                              const std::string& branch, const Strings& inputs) {
  WorkflowRun run{.repositoryId = repository.id,
                  .file = file,
                  .payload = Json(Object{{"repository", repositoryJson(world, repository)}}).text,
                  .ref = "refs/heads/" + branch,
                  .sha = repository.branches.at(branch)};
  const YAML::Node workflow = loadWorkflow(world, run.sha, kWorkflowFolder + file);
  run.inputs = withDefaults(inputs, workflow["on"]["workflow_dispatch"]);
  Context context;
  context.add("inputs", run.inputs);
  run.title = context.expand(scalar(workflow["run-name"], file));
  return queueRun(world, run);
}

void triggerWorkflows(World& world, const Repository& repository, const std::string& event,
                      const std::string& payload) {
  if (!world.runsWorkflows) return;
  const json::Document fields(payload);
  const std::string ref = fields["ref"].stringOr("refs/heads/" + repository.defaultBranch);
  const std::string sha = world.resolve(repository, ref);
  if (sha.empty()) return;
  for (const auto& [path, text] : world.commits.at(sha).files) {
    std::string_view file = path;
    if (!consumePrefix(file, kWorkflowFolder)) continue;
    const YAML::Node workflow = YAML::Load(text);
    if (!workflow["on"][event]) continue;
    queueRun(world, {.repositoryId = repository.id,
                     .file = std::string(file),
                     .event = event,
                     .payload = payload,
                     .ref = ref,
                     .sha = sha,
                     .title = scalar(workflow["name"])});
  }
}

void runQueuedWorkflows(World& world) {
  std::unique_lock lock(world.mutex);
  while (true) {
    world.changed.wait(lock, [&] { return world.stopping || nextToRun(world); });
    if (world.stopping) return;
    WorkflowRun& run = *nextToRun(world);
    world.setRunStatus(run, "in_progress");
    if (!world.modeThatDies.empty() && lookUp(run.inputs, "mode").starts_with(world.modeThatDies)) {
      world.modeThatDies.clear();
      run.log = "The runner has received a shutdown signal.\n";
      world.setRunStatus(run, "completed", "failure");
      continue;
    }
    Execution execution(world, run);
    lock.unlock();
    const WorkflowRun finished = execution.perform();
    lock.lock();
    run.jobs = finished.jobs;
    run.log = finished.log;
    if (run.status != "completed") world.setRunStatus(run, "completed", finished.conclusion);
  }
}

}  // namespace benchwarmer::fake
