#include "runner/experiments/fitness.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "analysis/report/units.hpp"
#include "analysis/statistics/relative_change.hpp"
#include "analysis/statistics/summary.hpp"
#include "analysis/support/text.hpp"
#include "runner/system/machine.hpp"
#include "runner/system/timings.hpp"

namespace benchwarmer {
namespace {

constexpr double kMaxTimerStep = 10e-6;
constexpr double kMaxNoise = 0.05;
constexpr double kMaxDrift = 0.03;
constexpr double kMaxLoadPerCpu = 0.5;
constexpr const char* kUnreadable = "not readable here";

std::optional<double> firstNumberIn(const std::filesystem::path& file) {
  const std::string text = readSystemFile(file);
  return parseNumber(std::string_view(text).substr(0, text.find(' ')));
}

FitnessCheck checkLoad(const std::filesystem::path& root, int onlineCpus) {
  const std::optional<double> load = firstNumberIn(root / "proc/loadavg");
  if (!load) return {"load", {}, kUnreadable};
  return {
      "load", load,
      fmt::format("{:.2f} over the last minute, on {}", *load, report::counted(onlineCpus, "CPU")),
      *load > kMaxLoadPerCpu * onlineCpus ? "Stop other work, or wait for it to end." : ""};
}

FitnessCheck checkBattery(const std::filesystem::path& root) {
  FitnessCheck check{"battery", {}, "none found"};
  for (const auto& supply : listSystemFolder(root / "sys/class/power_supply")) {
    const bool powersAGadget = readSystemFile(supply / "scope") == "Device";
    if (readSystemFile(supply / "type") != "Battery" || powersAGadget) continue;
    check = {"battery", firstNumberIn(supply / "capacity"), "on mains power"};
    if (readSystemFile(supply / "status") == "Discharging") {
      return {"battery", check.value, "on battery power", "Plug the machine in."};
    }
  }
  return check;
}

FitnessCheck checkThrottling(const std::filesystem::path& root, const std::filesystem::path& cpu,
                             size_t allowedCpus) {
  const std::string limit = readSystemFile(root / "sys/fs/cgroup/cpu.max");
  const std::vector<std::string_view> parts = split(limit, ' ');
  const std::optional<double> quota = parts.size() == 2 ? parseNumber(parts[0]) : std::nullopt;
  const double cpus = quota ? *quota / parseNumber(parts[1]).value_or(1) : INFINITY;
  if (cpus < static_cast<double>(allowedCpus)) {
    return {"throttling", cpus, fmt::format("the container may use only {:g} CPUs' time", cpus),
            "Raise its CPU quota, or pin to fewer CPUs with `sweep --cpus`."};
  }
  const std::optional<double> events = firstNumberIn(cpu / "thermal_throttle/core_throttle_count");
  if (!events) return {"throttling", {}, kUnreadable};
  return {"throttling", events, fmt::format("overheated {:.0f} times since boot", *events),
          *events > 0 ? "Cool the machine, or expect long runs to slow down." : ""};
}

FitnessCheck checkFrequency(const std::filesystem::path& cpu) {
  const std::optional<double> kilohertz = firstNumberIn(cpu / "cpufreq/scaling_cur_freq");
  if (!kilohertz) return {"frequency", {}, kUnreadable};
  const std::string governor = readSystemFile(cpu / "cpufreq/scaling_governor");
  return {"frequency", *kilohertz * 1e3,
          fmt::format("{:.2f} GHz under the {} governor", *kilohertz / 1e6, governor),
          governor == "performance" ? "" : "Set the CPU governor to `performance`."};
}

}  // namespace

std::vector<double> timeFixedWork() {
  std::vector<double> times;
  const auto begun = std::chrono::steady_clock::now();
  while (secondsSince(begun) < 1 || times.size() < 9) {
    const auto start = std::chrono::steady_clock::now();
    volatile uint64_t state = 1;
    for (int step = 0; step < 5'000'000; ++step) state = state * 6364136223846793005U + 1;
    times.push_back(secondsSince(start));
  }
  return times;
}

FitnessCheck checkTimer() {
  std::vector<double> steps(1000);
  for (double& step : steps) {
    const auto start = std::chrono::steady_clock::now();
    while (step == 0) step = secondsSince(start);
  }
  const double step = median(steps);
  return {"timer", step,
          fmt::format("steps of {:.0f} ns, give or take {:.0f}", step * 1e9,
                      robustDeviation(steps) * 1e9),
          step > kMaxTimerStep ? "The clock is coarse: time only long commands." : ""};
}

std::vector<FitnessCheck> checkSteadiness(std::span<const double> times) {
  const double noise = summarise(times).coefficientOfVariation;
  const size_t third = times.size() / 3;
  const double drift = relativeChange(median(times.first(third)), median(times.last(third)));
  return {{"noise", noise, fmt::format("the same work varies by {}", report::formatShare(noise)),
           noise > kMaxNoise ? "Take more samples, and trust only large changes." : ""},
          {"drift", drift, report::formatChange(drift) + " from the start of the test to its end",
           std::abs(drift) > kMaxDrift ? "Compare only commands that ran interleaved." : ""}};
}

std::vector<FitnessCheck> checkSystem(const std::filesystem::path& root,
                                      const std::vector<int>& allowedCpus, int onlineCpus) {
  const auto cpu = root / fmt::format("sys/devices/system/cpu/cpu{}", allowedCpus.at(0));
  return {checkLoad(root, onlineCpus),
          {"affinity", static_cast<double>(allowedCpus.size()),
           fmt::format("may use {} of {}", allowedCpus.size(), report::counted(onlineCpus, "CPU"))},
          checkBattery(root),
          checkThrottling(root, cpu, allowedCpus.size()),
          checkFrequency(cpu)};
}

}  // namespace benchwarmer
