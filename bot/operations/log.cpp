#include "bot/operations/log.hpp"

#include <cstdio>

#include "analysis/support/json.hpp"
#include "analysis/support/time.hpp"

namespace benchwarmer {
namespace {

void writeLogLine(std::string_view level, std::string_view message, LogFields fields) {
  json::Writer out;
  out.beginObject().field("time", formatTimestamp(currentTime()));
  out.field("level", level).field("message", message);
  for (const auto& [name, value] : fields) {
    if (!value.empty()) out.field(name, value);
  }
  std::fputs((out.endObject().str() + "\n").c_str(), stderr);
}

}  // namespace

void logInfo(std::string_view message, LogFields fields) {
  writeLogLine("info", message, fields);
}

void logWarning(std::string_view message, LogFields fields) {
  writeLogLine("warning", message, fields);
}

void logError(std::string_view message, LogFields fields) {
  writeLogLine("error", message, fields);
}

}  // namespace benchwarmer
