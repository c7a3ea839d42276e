#include "runner/ahead/speculation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>
#include <utility>

#include "analysis/model/normalise.hpp"
#include "analysis/sharing/inputs.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/compiler_steps.hpp"
#include "runner/measure/deferral.hpp"
#include "runner/measure/helpers.hpp"
#include "runner/measure/lean_wrapper.hpp"
#include "runner/measure/measure_project.hpp"
#include "runner/project/lake.hpp"
#include "runner/project/products.hpp"
#include "runner/system/machine.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

Run settledFacts(const Workspace& workspace) {
  settleDrafts(workspace);
  return runWithoutModules(workspace);
}

// As many modules at a time as Lake would build, so that their seconds are comparable.
size_t lakesParallelism() {
  const char* chosen = std::getenv("LEAN_NUM_THREADS");
  const auto cores = static_cast<double>(allowedCpus().size());
  const double threads = parseNumber(chosen == nullptr ? "" : chosen).value_or(cores);
  return static_cast<size_t>(std::max(std::min(threads, cores), 1.0));
}

}  // namespace

Speculation::Speculation(const Workspace& workspace, const std::vector<std::string>& inOrder)
    : original_(workspace), facts_(settledFacts(workspace)), shadow_(workspace) {
  if (!facts_.failure.empty()) throw std::runtime_error(facts_.failure);
  readEarlierBuild(inOrder);
}

void Speculation::readEarlierBuild(const std::vector<std::string>& inOrder) {
  const Workspace& twin = shadow_.workspace();
  std::set<std::string> edited(inOrder.begin(), inOrder.end());
  for (const fs::path& olean : builtModules(original_)) {
    const std::string name = moduleNameAt(olean, original_.library);
    const fs::path cFile = cFileOf(original_, olean);
    if (inputHashOf(olean).empty() || !fs::exists(cFile)) continue;
    if (std::optional<Record> record = carriedRecord(original_, name)) {
      if (!fitsSource(record->module, twin.project)) edited.insert(name);
      recordedProducts_[name] = record->products;
      earlier_.modules.push_back(std::move(record->module));
    } else {
      forget(name);
    }
    if (!edited.contains(name)) markForDeferral(oleanOf(twin, name), olean, cFile);
  }
  // What a failed build left behind may import what has since come to import it.
  for (Module& module : earlier_.modules) {
    if (edited.contains(module.name)) module.imports.clear();
  }
  std::ranges::sort(earlier_.modules, {}, &Module::name);
  for (const Module& module : earlier_.modules) edited_.push_back(edited.contains(module.name));
  if (earlier_.modules.empty() && builtModules(original_).empty()) {
    note("There is no earlier build to measure against, so every module is built here");
  }
}

void Speculation::forget(const std::string& module) {
  removeProducts(oleanOf(shadow_.workspace(), module));
}

void Speculation::buildEdited(CompilerTiming timing) {
  const Workspace& twin = shadow_.workspace();
  showProgress("Building what was edited");
  CompilerSteps steps(twin);
  Command lake = wrappedLakeCommand(twin, {});
  lake.onLine = [&](std::string_view line) { steps.readLine(line); };
  const LakeLog log = buildTargets(twin, std::move(lake), twin.project.config.targets);
  if (timing != CompilerTiming::asLakeDoes && log.exitCode == 0) {
    const std::vector<fs::path> outputs = steps.unmeasuredOutputs(timing == CompilerTiming::all);
    for (const fs::path& output : outputs) removeProducts(output);
    if (!outputs.empty()) {
      buildTargets(twin, wrappedLakeCommand(twin, {}), twin.project.config.targets);
    }
  }
  std::vector<std::string> unmeasured;
  for (const std::string& name : ownModulesIn(twin, log)) {
    const JobOutcome outcome = log.jobs.at(name);
    if (outcome == JobOutcome::blocked) continue;
    collect(name, outcome == JobOutcome::failed);
    if (outcome != JobOutcome::failed && !entries_.contains(name)) unmeasured.push_back(name);
  }
  Run built;
  for (const auto& [name, entry] : entries_) built.modules.push_back(entry.module);
  facts_.failure = describeFailure(built, log, unmeasured);
  for (Module& step : steps.collect()) {
    const std::string name = step.name;
    if (step.status != ModuleStatus::carried) inOrder_.insert(name);
    entries_[name] = {std::move(step)};
  }
}

void Speculation::collect(const std::string& name, bool failed) {
  const Workspace& twin = shadow_.workspace();
  const ModulePlace place = placeOf(name);
  if (!failed && wasDeferred(place.olean)) {
    const Module* known = findModule(earlier_, name);
    Module module = known != nullptr ? *known : outlineOf(deferredCall(twin, place.olean), place);
    if (known == nullptr) module.status = ModuleStatus::untraced;
    entries_[name] = entryOf(name, {std::move(module), earlierProductsOf(name)});
    waiting_.insert(name);
    return;
  }
  if (const Module* known = findModule(earlier_, name); known != nullptr && !failed &&
                                                        !hasDraft(place.olean) &&
                                                        !edited_[known - earlier_.modules.data()]) {
    entries_[name] = {*known, recordedProducts_.at(name), recordedProducts_.at(name)};
    return;
  }
  std::optional<Record> record = collectRecord(twin, name);
  // Any other record of a module that failed is of an earlier source.
  if (!record || failed != (record->module.status == ModuleStatus::failed)) return;
  entries_[name] = entryOf(name, std::move(*record));
  inOrder_.insert(name);
}

// Where Lake vouches for the earlier products, they stay the true ones: bytes that differ when the
// module is only measured again are the profiler's doing.
Speculation::Entry Speculation::entryOf(const std::string& name, Record record) const {
  const Workspace& twin = shadow_.workspace();
  const std::string inputs = inputHashOf(oleanOf(twin, name));
  if (!inputs.empty() && inputs == inputHashOf(oleanOf(original_, name))) {
    record.products = earlierProductsOf(name);
  }
  // A source that the shadow only links to.
  const fs::path source = (twin.project.repository / record.module.path).lexically_normal();
  if (!isWithin(source, twin.project.repository)) {
    record.module.path = source.lexically_relative(original_.project.repository);
  }
  return {std::move(record.module), record.products, record.products};
}

Products Speculation::earlierProductsOf(const std::string& name) const {
  const auto recorded = recordedProducts_.find(name);
  if (recorded != recordedProducts_.end()) return recorded->second;
  const fs::path olean = oleanOf(original_, name);
  return digestProducts(olean, cFileOf(original_, olean));
}

ModulePlace Speculation::placeOf(const std::string& name) const {
  const Workspace& twin = shadow_.workspace();
  return {oleanOf(twin, name), twin.library, twin.project.repository};
}

bool Speculation::failsForCertain() const {
  if (facts_.failure.empty()) return false;
  const Run run = outcome().run;
  const ImportGraph graph = importGraphOf(run);
  std::vector<bool> inDoubt(run.modules.size());
  for (const size_t index : graph.order) {
    const Module& module = run.modules[index];
    inDoubt[index] = waiting_.contains(module.name) ||
                     std::ranges::any_of(graph.imports[index], [&](const ImportGraph::Edge& edge) {
                       return inDoubt[edge.module];
                     });
    if (module.status == ModuleStatus::failed && !inDoubt[index]) return true;
  }
  return false;
}

bool Speculation::measureOne(const std::string& name, Entry& entry) const {
  const ModulePlace place = placeOf(name);
  LeanCall call = deferredCall(shadow_.workspace(), place.olean);
  // Against products that do not fit each other, Lean may never end.
  call.command.timeout =
      std::chrono::duration<double>(120 + 20 * entry.module.wallSeconds.value_or(90));
  BuiltModule built = measureModule(call, place);
  discardDeferredCall(place.olean);
  if (built.result.timedOut) return false;
  const Products offered = entry.offered;
  entry = entryOf(name, std::move(built.record));
  entry.offered = offered;
  return true;
}

void Speculation::measure(std::vector<std::string> modules) {
  // The longest go first, so that none is left to run alone at the end.
  std::ranges::stable_sort(modules, std::greater(), [&](const std::string& name) {
    return entries_.at(name).module.wallSeconds.value_or(0);
  });
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    std::vector<std::string> finished;
    for (size_t index = 0; (index = next++) < modules.size();) {
      showProgress(fmt::format("[{}/{}] {}", index + 1, modules.size(), modules[index]));
      if (measureOne(modules[index], entries_.at(modules[index]))) {
        finished.push_back(modules[index]);
      }
    }
    return finished;
  };
  std::vector<std::future<std::vector<std::string>>> workers(lakesParallelism());
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) {
    for (const std::string& name : worker.get()) waiting_.erase(name);
  }
}

Speculation::Outcome Speculation::outcome() const {
  Outcome outcome{facts_};
  Run& run = outcome.run;
  std::vector<Products> offered;
  for (const auto& [name, entry] : entries_) {
    run.modules.push_back(entry.module);
    offered.push_back(entry.offered);
  }
  normalise(run);
  if (facts_.failure.empty()) run.unbuiltSources = findUnbuiltSources(original_.project, run);
  findHelpers(run, shadow_.workspace().library);
  const std::vector<Fingerprint> read = inputDigests(run, importGraphOf(run), offered);
  for (size_t i = 0; i < read.size(); ++i) {
    outcome.provenance.push_back({read[i], entries_.at(run.modules[i].name).wrote, offered[i]});
  }
  return outcome;
}

}  // namespace benchwarmer
