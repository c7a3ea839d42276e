#include "analysis/formats/chrome_trace.hpp"

#include <cmath>

#include "analysis/graph/schedule.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer {

std::string toChromeTrace(const Run& run) {
  const auto microseconds = [](double seconds) { return std::round(seconds * 1e6); };
  json::Writer out;
  out.beginObject().objects("traceEvents", buildTimeline(run), [&](const ScheduledModule& slot) {
    out.field("name", slot.module->name).field("ph", "X").field("pid", 0).field("tid", slot.lane);
    out.field("ts", microseconds(slot.start));
    out.field("dur", microseconds(slot.end) - microseconds(slot.start));
    out.key("args").beginObject().field("heartbeats", slot.module->heartbeats);
    out.field("cpu_seconds", slot.module->cpuSeconds).endObject();
  });
  return out.endObject().str();
}

}  // namespace benchwarmer
