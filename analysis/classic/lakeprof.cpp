#include "analysis/classic/lakeprof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/formats/console_text.hpp"
#include "analysis/formats/lake_output.hpp"
#include "analysis/formats/line_reader.hpp"
#include "analysis/model/bounds.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::classic {
namespace {

constexpr size_t kMaxTraceBytes = size_t{64} << 20;
constexpr size_t kMaxErrorBytes = 2000;

// "183ms", "8.5s" or "1m 5s".
std::optional<double> parseLakeDuration(std::string_view text) {
  std::optional<double> total;
  while (!(text = trim(text)).empty()) {
    const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::optional<double> amount = parseNumber(text.substr(0, digits));
    text = trim(text.substr(digits));
    const double unitMilliseconds = consumePrefix(text, "ms")  ? 1
                                    : consumePrefix(text, "s") ? 1e3
                                    : consumePrefix(text, "m") ? 60e3
                                    : consumePrefix(text, "h") ? 3600e3
                                                               : 0;
    if (!amount || unitMilliseconds == 0) return std::nullopt;
    total = total.value_or(0) + *amount * unitMilliseconds / 1e3;
  }
  return total;
}

ModuleBuild& addModule(ModuleBuilds& modules, std::string_view name) {
  if (modules.size() >= bounds::kModules) {
    throw LimitError(fmt::format("it names more than {} modules", bounds::kModules));
  }
  return modules[toValidUtf8(name)];
}

// Null unless the job compiled a module: the time of a replay or a download is no build time.
ModuleBuild* recordJob(const JobLine& job, ModuleBuilds& modules) {
  if ((job.verb != "Built" && job.verb != "Building") || !isModuleName(job.target)) return nullptr;
  ModuleBuild& build = addModule(modules, job.target);
  const std::optional<double> seconds = parseLakeDuration(job.duration);
  if (seconds) build.seconds = seconds;
  build.failed = job.failed;
  return &build;
}

std::string readWholeTrace(const ChunkSource& source) {
  std::string text;
  for (std::string_view chunk; !(chunk = source()).empty();) {
    if (text.append(chunk).size() > kMaxTraceBytes) {
      throw LimitError(fmt::format("it is larger than {} MiB", kMaxTraceBytes >> 20));
    }
  }
  return text;
}

}  // namespace

ModuleBuilds readBuildLog(const ChunkSource& source) {
  ModuleBuilds modules;
  ModuleBuild* latest = nullptr;
  LineReader lines(source);
  std::string buffer;
  while (const std::optional<std::string_view> raw = lines.next()) {
    std::string_view line = trim(plainLine(*raw, buffer));
    if (std::string_view rest = line; parseNumber(trim(consumeBracketed(rest)))) line = rest;
    if (const std::optional<JobLine> job = parseJobLine(line)) {
      latest = recordJob(*job, modules);
    } else if (latest != nullptr && latest->failed && latest->error.empty() &&
               line.starts_with("error: ")) {
      latest->error = toValidUtf8(shorten(line, kMaxErrorBytes));
    }
  }
  return modules;
}

BuildTrace readBuildTrace(const ChunkSource& source) {
  const std::string text = readWholeTrace(source);
  std::string buffer;
  const std::string_view content = trim(plainLine(text, buffer));
  if (content.empty()) return {};
  const json::Document document(content);
  const json::View events = document.root().isArray() ? document.root() : document["traceEvents"];

  BuildTrace trace;
  std::multimap<double, std::string> pathByStart;
  for (const json::View event : events.items()) {
    const std::string name = event["name"].stringOr();
    if (event["ph"].stringOr() != "X" || !isModuleName(name)) continue;
    ModuleBuild& build = addModule(trace.modules, name);
    if (const double micros = event["dur"].numberOr(0); micros > 0) build.seconds = micros / 1e6;
    if (event["tid"].isNumber() && event["tid"].number() == 0) {
      pathByStart.emplace(event["ts"].numberOr(0), name);
    }
  }
  for (auto& step : pathByStart) trace.longestPath.push_back(std::move(step.second));
  return trace;
}

}  // namespace benchwarmer::classic
