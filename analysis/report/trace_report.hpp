#pragma once

#include <map>
#include <string>

#include "analysis/lean/trace_tree.hpp"
#include "analysis/report/document.hpp"

namespace benchwarmer::report {

struct TraceView {
  std::string file;
  Clock clock = Clock::seconds;
  lean::TraceTree tree;
  std::map<std::string, double> categorySeconds;  // From Lean's light profiler, for the whole file.
  Usage usage;
};

Document describeTrace(const TraceView& view);
std::string traceToJson(const TraceView& view);  // `benchwarmer.trace/v1`

// A flame graph of the tree. A heartbeat is drawn as a millisecond.
std::string toChromeTrace(const TraceView& view);

}  // namespace benchwarmer::report
