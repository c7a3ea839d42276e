#pragma once

#include <string_view>
#include <vector>

#include "analysis/model/evidence.hpp"
#include "bot/web/data/line_pairs.hpp"

// A traced module's lines, each with the steps that begin on it. It all points into the trace.
namespace benchwarmer::web {

// In the trace's clock.
struct SideCosts {
  double base = 0;
  double head = 0;

  double change() const { return head - base; }
};

struct StepCosts {
  std::string_view activity;
  SideCosts costs;
};

struct AnnotatedLine {
  LinePair number;
  std::string_view text;
  SideCosts costs;
  std::vector<StepCosts> steps;  // Dearest first.
};

struct AnnotatedSource {
  std::vector<AnnotatedLine> lines;
  SideCosts total;
  SideCosts onNoLine;  // With the lines' costs, it adds up to the total.
};

// `withBase` lays the base's lines and costs against the head's.
AnnotatedSource annotate(const DeepTrace& trace, bool withBase);

// Those that have their source, in heartbeats before seconds.
std::vector<const DeepTrace*> tracesWithSource(const Evidence& evidence);
bool hasTracedSource(const Evidence& evidence, std::string_view module);

}  // namespace benchwarmer::web
