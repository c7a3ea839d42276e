#include "analysis/comparison/caveats.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/comparison/timing.hpp"

namespace benchwarmer {
namespace {

std::string listSome(std::vector<std::string> names) {
  constexpr size_t kShown = 5;
  const size_t hidden = names.size() - std::min(names.size(), kShown);
  names.resize(names.size() - hidden);
  if (hidden > 0) names.push_back(fmt::format("and {} more", hidden));
  return fmt::to_string(fmt::join(names, ", "));
}

std::vector<std::string> changedDependencies(const Run& base, const Run& head) {
  std::vector<std::string> changes;
  for (const auto& [name, revision] : head.dependencies) {
    const auto before = base.dependencies.find(name);
    if (before == base.dependencies.end()) {
      changes.push_back(name + " (added)");
    } else if (before->second != revision) {
      changes.push_back(fmt::format("{} ({:.10} → {:.10})", name, before->second, revision));
    }
  }
  for (const auto& [name, revision] : base.dependencies) {
    if (!head.dependencies.contains(name)) changes.push_back(name + " (removed)");
  }
  return changes;
}

std::vector<std::string> untracedModules(const Run& run) {
  std::vector<std::string> names;
  for (const Module& module : run.modules) {
    if (module.status == ModuleStatus::untraced) names.push_back(module.name);
  }
  return names;
}

std::vector<std::string> unsettledModules(const Evidence& evidence) {
  std::vector<std::string> names;
  for (const Rerun& rerun : evidence.reruns) {
    if (needsAnotherRound(rerun)) names.push_back(rerun.module);
  }
  return names;
}

}  // namespace

bool isAgainst(const Evidence& evidence, const Run& base) {
  return !evidence.base.empty() && evidence.base == base.commit;
}

std::vector<std::string> caveatsFor(const Run& base, const Run& head, const Evidence& evidence) {
  std::vector<std::string> caveats;
  const auto addList = [&](std::string_view sentence, const std::vector<std::string>& names) {
    if (!names.empty()) caveats.push_back(fmt::format("{}: {}.", sentence, listSome(names)));
  };
  if (!base.failure.empty()) caveats.push_back("The base run is partial. " + base.failure);
  if (base.format != head.format) {
    caveats.emplace_back(
        "One run is classic, so only what both have is compared: each module's build time, from "
        "a single sample.");
  } else if (head.format == RunFormat::classic) {
    caveats.emplace_back(
        "Classic runs hold one sample of seconds and no heartbeats, so only large changes show.");
  } else if (!base.modules.empty() && !head.modules.empty()) {
    if (base.toolchain != head.toolchain) {
      caveats.push_back(
          fmt::format("The toolchain changed from {} to {}.", base.toolchain, head.toolchain));
    }
    addList("Dependencies changed", changedDependencies(base, head));
  }
  addList("These modules fail under the profiler and have no heartbeats", untracedModules(head));
  if (isAgainst(evidence, base)) {
    addList("Time ran out before reruns settled whether these changed in time or memory",
            unsettledModules(evidence));
  }
  return caveats;
}

}  // namespace benchwarmer
