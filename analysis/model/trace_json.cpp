#include "analysis/model/trace_json.hpp"

#include <array>

#include "analysis/model/json_reading.hpp"

namespace benchwarmer {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 2> kClockNames{"heartbeats", "seconds"};
constexpr std::array<std::string_view, 2> kDepthNames{"activities", "steps"};
constexpr std::array<std::string_view, 6> kRoleNames{
    "simp_lemma", "grind_lemma", "case_split", "instance", "unfolded", "kernel_unfolded"};

void writeTracedStep(json::Writer& out, const TracedStep& step) {
  out.field("activity", step.activity).field("first_line", step.firstLine);
  out.field("last_line", step.lastLine).field("column", step.column).field("text", step.text);
  if (!step.goalCase.empty()) out.field("case", step.goalCase);
  out.field("cost", step.cost);
}

// An item of two bytes would take a hundred in memory, so each has members that it must have.
TracedStep readTracedStep(json::View object) {
  return {object["activity"].string(),
          readSmallInteger(object["first_line"]),
          readSmallInteger(object["last_line"]),
          readSmallInteger(object["column"]),
          object["text"].stringOr(),
          object["case"].stringOr(),
          object["cost"].number()};
}

ConstantCount readConstantCount(json::View object) {
  return {readEnum<ConstantRole>(object["role"], kRoleNames), object["name"].string(),
          object["module"].stringOr(), object["count"].number(), object["applied"].numberOr(0)};
}

void writeBreakdown(json::Writer& out, const Breakdown& breakdown) {
  out.field("declaration", breakdown.declaration).field("activities", breakdown.activities);
  out.objects("steps", breakdown.steps,
              [&](const TracedStep& step) { writeTracedStep(out, step); });
  out.objects("constants", breakdown.constants,
              [&](const ConstantCount& constant) { writeConstantCount(out, constant); });
}

Breakdown readBreakdown(json::View object) {
  return {object["declaration"].string(), readFigures(object["activities"]),
          readEach(object["steps"], readTracedStep),
          readEach(object["constants"], readConstantCount)};
}

Trial readTrial(json::View object) {
  return {object["declaration"].string(), object["constant"].string(),
          object["heartbeats_with"].number(), object["heartbeats_without"].number()};
}

}  // namespace

std::string_view nameOf(ConstantRole role) {
  return kRoleNames.at(static_cast<size_t>(role));
}

void writeConstantCount(json::Writer& out, const ConstantCount& constant) {
  out.field("role", nameOf(constant.role)).field("name", constant.name);
  out.field("module", constant.module).field("count", constant.count);
  if (constant.role == ConstantRole::simpLemma) out.field("applied", constant.applied);
}

void writeTrace(json::Writer& out, const DeepTrace& trace) {
  const auto writeOne = [&](const Breakdown& breakdown) { writeBreakdown(out, breakdown); };
  out.field("module", trace.module).field("clock", kClockNames[static_cast<int>(trace.clock)]);
  out.objects("base", trace.base, writeOne).objects("head", trace.head, writeOne);
  out.field("depth", kDepthNames[static_cast<int>(trace.depth)]);
  out.field("base_source", trace.baseSource).field("head_source", trace.headSource);
  out.field("base_category_seconds", trace.baseCategorySeconds);
  out.field("head_category_seconds", trace.headCategorySeconds);
  out.objects("trials", trace.trials, [&](const Trial& trial) {
    out.field("declaration", trial.declaration).field("constant", trial.constant);
    out.field("heartbeats_with", trial.heartbeatsWith);
    out.field("heartbeats_without", trial.heartbeatsWithout);
  });
  out.field("profile", trace.hasProfile);
}

DeepTrace readTrace(json::View object) {
  const auto clock = readEnum<Clock>(object["clock"], kClockNames);
  return {object["module"].string(),
          clock,
          readEach(object["base"], readBreakdown),
          readEach(object["head"], readBreakdown),
          readEnum<TraceDepth>(object["depth"], kDepthNames),
          object["base_source"].stringOr(),
          object["head_source"].stringOr(),
          readFigures(object["base_category_seconds"]),
          readFigures(object["head_category_seconds"]),
          readEach(object["trials"], readTrial),
          object["profile"].booleanOr(clock == Clock::seconds)};
}

}  // namespace benchwarmer
