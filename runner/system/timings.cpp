#include "runner/system/timings.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

namespace benchwarmer {
namespace {

constexpr std::array kPhaseNames{"environment", "preparation", "lock wait", "command"};

struct PhaseLedger {
  std::array<double, kPhaseNames.size()> seconds{};
  Phase current = Phase::command;
  std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
} phaseLedger;

// Returns the phase that ends.
Phase switchPhase(Phase next) {
  phaseLedger.seconds[static_cast<size_t>(phaseLedger.current)] += secondsSince(phaseLedger.since);
  phaseLedger.since = std::chrono::steady_clock::now();
  return std::exchange(phaseLedger.current, next);
}

}  // namespace

PhaseTimer::PhaseTimer(Phase phase) : outer_(switchPhase(phase)) {}

PhaseTimer::~PhaseTimer() {
  switchPhase(outer_);
}

std::string describeTimings() {
  switchPhase(phaseLedger.current);
  const auto row = [](const char* name, double seconds) {
    return fmt::format("\n  {:<12}{:>10.3f}s", name, seconds);
  };
  std::string text = "Timings";
  double total = 0;
  for (size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
    text += row(kPhaseNames[phase], phaseLedger.seconds[phase]);
    total += phaseLedger.seconds[phase];
  }
  return text + row("total", total);
}

double secondsSince(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace benchwarmer
