#include "analysis/fix/proofs/trials.hpp"

#include <cmath>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

TacticTrial readTrial(json::View object) {
  constexpr double kAllocationsPerHeartbeat = 1000;
  TacticTrial trial{.seconds = object["ms"].numberOr(0) / 1000,
                    .closedGoals = static_cast<int>(object["closed"].integerOr(0))};
  if (object["spent"]) trial.heartbeats = object["spent"].number() / kAllocationsPerHeartbeat;
  for (const json::View goal : object["goals"].items()) trial.newGoals.push_back(goal.string());
  for (const json::View message : object["said"].items()) trial.said += message.string() + "\n";
  for (const json::View mention : object["mentions"].items()) {
    trial.mentions[mention["name"].string()] = {mention["used"].boolean(),
                                                mention["rewrites"].boolean()};
  }
  return trial;
}

}  // namespace

std::string toJson(const TrialPlan& plan) {
  json::Writer out;
  out.beginObject().key("lines").beginArray();
  for (const auto& [first, last] : plan.watchedLines) out.value(std::vector{first, last});
  out.endArray().objects("steps", plan.steps, [&](const PlannedStep& step) {
    out.field("start", step.range.start).field("stop", step.range.stop).field("admit", step.admit);
    out.key("tactics").beginArray();
    for (const auto& [text, cap] : step.tactics) {
      out.beginArray().value(text).value(std::llround(cap)).endArray();
    }
    out.endArray();
  });
  return out.endObject().str();
}

TrialLog readTrialLog(std::string_view text) {
  TrialLog log;
  for (const std::string_view line : splitLines(text.substr(0, text.rfind('\n') + 1))) {
    const json::Document entry(line);
    const StepRange range{static_cast<size_t>(entry["start"].integer()),
                          static_cast<size_t>(entry["stop"].integer())};
    log[range][entry["tactic"].string()].push_back(readTrial(entry.root()));
  }
  return log;
}

}  // namespace benchwarmer::fix
