#include "runner/experiments/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <span>
#include <system_error>
#include <utility>

#include "analysis/statistics/summary.hpp"
#include "analysis/support/text.hpp"
#include "runner/experiments/metric_series.hpp"
#include "runner/experiments/program_report.hpp"
#include "runner/experiments/results.hpp"
#include "runner/system/machine.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

constexpr int kCannotStart = 127;
constexpr size_t kQuotedLines = 10;
constexpr double kMemoryCountSlack = 1e6;  // The kernel counts pages in batches.

volatile std::sig_atomic_t samplingInterrupted = 0;

// The end of the output, unless an error comes before: Lake ends with a list that names no cause.
std::string quoteOutput(std::string_view output) {
  const std::vector<std::string_view> lines = splitLines(trim(output));
  const size_t count = std::min(lines.size(), kQuotedLines);
  const auto first = std::find_if(lines.begin(), lines.end() - static_cast<ptrdiff_t>(count),
                                  [](std::string_view line) { return line.starts_with("error:"); });
  std::string quoted;
  for (const std::string_view line : std::span(first, count)) {
    quoted += "\n" + toValidUtf8(shorten(line, 300));
  }
  return quoted;
}

std::string describeFailure(const ProcessResult& result) {
  return (result.timedOut ? "timed out" : fmt::format("exited with code {}", result.exitCode)) +
         quoteOutput(result.out) + quoteOutput(result.err);
}

void recordSample(MeasuredConfiguration& measurement, const Usage& usage,
                  const ProgramReport& report) {
  const bool first = measurement.series.empty();
  addFigures(measurement, usage.figures());
  for (const auto& [name, metric] : report.metrics) {
    const bool ours = name == kWallTime || name == kCpuTime || name == kPeakMemory;
    addSample(measurement, ours ? "reported/" + name : name, metric.unit, metric.value);
  }
  if (first) {
    measurement.result = report.result;
  } else if (!checkResults(measurement.result, report.result).agrees) {
    measurement.resultVaries = true;
  }
}

void execute(Command command, const SamplingPlan& plan, bool warmup, Sampled& sampled) {
  ProgramReport report;
  command.keepsOnlyEnd = true;
  if (plan.readsReports || isVerbose()) {
    command.onLine = command.onErrorLine = [&](std::string_view line) {
      detail(line);
      if (plan.readsReports) report.readLine(line);
    };
  }
  if (plan.setUp) plan.setUp();
  try {
    const ProcessResult result = runProcess(std::move(command));
    if (!warmup) recordSample(sampled.measurement, result.usage, report);
    sampled.exitCode = result.exitCode;
    if (result.exitCode != 0) sampled.measurement.error = describeFailure(result);
  } catch (const std::system_error& error) {
    sampled.exitCode = kCannotStart;
    sampled.measurement.error = error.what();
  }
  if (!report.problem.empty() && !std::exchange(sampled.ignoredALine, true)) {
    note("Ignored the line " + report.problem);
  }
  sampled.failedInWarmup = warmup && sampled.exitCode != 0;
}

void announce(const SamplingPlan& plan, int round, const Subject& subject) {
  const std::string step =
      round < 0 ? fmt::format("warmup {} of {}", plan.warmup + round + 1, plan.warmup)
                : fmt::format("sample {} of {}", round + 1, std::max(round + 1, plan.samples));
  showProgress(trim(
      fmt::format("{}: {}  {}", plan.title, step, describeConfiguration(subject.configuration))));
}

// The kernel starts a child's peak at our own, so a figure no higher says nothing of the child.
void dropUnknownMemory(std::vector<Sampled>& all) {
  const std::string kibibytes = readSystemField("/proc/self/status", "VmHWM", ':');
  const double ours = parseNumber(kibibytes.substr(0, kibibytes.find(' '))).value_or(0) * 1024;
  for (Sampled& sampled : all) {
    std::erase_if(sampled.measurement.series, [&](const Series& series) {
      return series.metric == kPeakMemory && median(series.samples) <= ours + kMemoryCountSlack;
    });
  }
}

// Rounds below zero are warmups.
void runRounds(const std::vector<Subject>& subjects, const SamplingPlan& plan,
               std::vector<Sampled>& all) {
  size_t running = subjects.size();
  for (int round = -plan.warmup; running > 0; ++round) {
    if (round >= plan.samples && !(plan.wantsMore && plan.wantsMore(all))) return;
    for (size_t turn = 0; turn < subjects.size(); ++turn) {
      // Every other round runs backwards, so that no subject is always first.
      const size_t index = round % 2 == 0 ? turn : subjects.size() - 1 - turn;
      if (samplingInterrupted != 0) return;
      if (all[index].exitCode != 0) continue;
      announce(plan, round, subjects[index]);
      execute(subjects[index].command, plan, round < 0, all[index]);
      if (all[index].exitCode == 0) continue;
      if (plan.stopsAllOnFailure) return;
      --running;
    }
  }
}

}  // namespace

std::vector<Sampled> takeSamples(const std::vector<Subject>& subjects, const SamplingPlan& plan) {
  std::vector<Sampled> all;
  all.reserve(subjects.size());
  for (const Subject& subject : subjects) {
    all.push_back({{.configuration = subject.configuration, .command = subject.command.arguments}});
  }
  runRounds(subjects, plan, all);
  dropUnknownMemory(all);
  for (Sampled& sampled : all) {
    const Series* times = findSeries(sampled.measurement, kWallTime);
    if (sampled.exitCode != 0 || (times != nullptr && std::ssize(times->samples) >= plan.samples)) {
      continue;
    }
    sampled.measurement.error = "was stopped early";
    if (samplingInterrupted != 0) sampled.exitCode = 128 + SIGINT;
  }
  return all;
}

void stopSamplingOnInterrupt() {
  struct sigaction action {};
  action.sa_handler = [](int) { samplingInterrupted = 1; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
}

std::string describeConfiguration(const Configuration& configuration) {
  std::string text;
  for (const auto& [name, value] : configuration) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
  }
  return text;
}

}  // namespace benchwarmer
