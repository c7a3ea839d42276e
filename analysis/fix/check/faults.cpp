#include "analysis/fix/check/faults.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/fix/proposal.hpp"
#include "analysis/formats/declaration_names.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

struct PlacedMessage {
  int line = 0;
  std::string text;
};

// Of "path.lean:12:4: text".
PlacedMessage placeMessage(std::string_view message) {
  constexpr std::string_view kEndOfPath = ".lean:";
  const size_t path = message.substr(0, message.find('\n')).find(kEndOfPath);
  if (path == std::string_view::npos) return {0, std::string(message)};
  message.remove_prefix(path + kEndOfPath.size());
  const double line = parseNumber(message.substr(0, message.find(':'))).value_or(0);
  message.remove_prefix(std::min(message.find(' '), message.size()));
  return {static_cast<int>(line), std::string(trim(message))};
}

std::vector<PlacedMessage> warningsIn(std::string_view trace) {
  const json::Document document(trace);
  std::vector<PlacedMessage> warnings;
  for (const json::View entry : document["log"].items()) {
    if (entry["level"].stringOr() == "warning") {
      warnings.push_back(placeMessage(entry["message"].view()));
    }
  }
  return warnings;
}

void addErrors(std::vector<Fault>& faults, const Module& module) {
  const size_t known = faults.size();
  for (const std::string_view line : splitLines(module.error)) {
    PlacedMessage error = placeMessage(line);
    if (error.line > 0) faults.push_back({module.name, error.line, "", std::move(error.text)});
  }
  if (faults.size() == known) faults.push_back({module.name, 0, "", module.error});
}

}  // namespace

std::vector<Fault> faultsOfBuild(const Run& before, const Run& after) {
  constexpr double kNoise = 0.02;
  std::vector<Fault> faults;
  for (const Module& module : after.modules) {
    const Module* former = findModule(before, module.name);
    if (module.status == ModuleStatus::failed) {
      addErrors(faults, module);
    } else if (former != nullptr && former->heartbeats && module.heartbeats &&
               *module.heartbeats > *former->heartbeats * (1 + kNoise) + kLeastHeartbeats) {
      faults.push_back({module.name, 0, "", "it takes more heartbeats"});
    }
  }
  if (faults.empty() && !after.failure.empty()) faults.push_back({"", 0, "", after.failure});
  return faults;
}

std::vector<Fault> lostModules(const Run& before, const Run& after) {
  std::vector<Fault> faults;
  for (const Module& module : before.modules) {
    if (module.kind == StepKind::lean && findModule(after, module.name) == nullptr) {
      faults.push_back({module.name, 0, "", "no target builds it any more"});
    }
  }
  return faults;
}

std::vector<Fault> newWarnings(const std::string& module, std::string_view traceBefore,
                               std::string_view traceAfter) {
  // A warning may go on to quote the proof, so only its first line is compared.
  const auto headOf = [](const PlacedMessage& warning) {
    return warning.text.substr(0, warning.text.find('\n'));
  };
  std::map<std::string, int> added;
  for (const PlacedMessage& warning : warningsIn(traceBefore)) --added[headOf(warning)];
  const std::vector<PlacedMessage> warnings = warningsIn(traceAfter);
  for (const PlacedMessage& warning : warnings) ++added[headOf(warning)];
  std::vector<Fault> faults;
  for (const PlacedMessage& warning : warnings) {
    if (added[headOf(warning)] > 0) {
      faults.push_back({module, warning.line, "", "warning: " + headOf(warning)});
    }
  }
  return faults;
}

std::vector<Fault> changedDeclarations(const SurveyedModule& before, const SurveyedModule& after) {
  std::vector<Fault> faults;
  for (const auto& [name, constant] : before.constants) {
    if (!constant.isWritten) continue;
    const auto found = after.constants.find(name);
    const char* what = found == after.constants.end()          ? " is gone"
                       : found->second.shape != constant.shape ? " means something else"
                       : !std::ranges::includes(constant.axioms, found->second.axioms)
                           ? " rests on another axiom"
                           : nullptr;
    if (what != nullptr) faults.push_back({before.name, 0, owningDeclaration(name), name + what});
  }
  return faults;
}

}  // namespace benchwarmer::fix
