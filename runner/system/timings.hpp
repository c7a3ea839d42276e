#pragma once

#include <chrono>
#include <string>

namespace benchwarmer {

enum class Phase { environment, preparation, lockWait, command };

// Bills its lifetime to a phase, for --timings. An inner timer pauses an outer one, and time under
// no timer is the command's own. For the main thread only.
class PhaseTimer {
 public:
  explicit PhaseTimer(Phase phase);
  PhaseTimer(const PhaseTimer&) = delete;
  PhaseTimer& operator=(const PhaseTimer&) = delete;
  ~PhaseTimer();

 private:
  Phase outer_;
};

// A line for each phase so far, and one for the total.
std::string describeTimings();

double secondsSince(std::chrono::steady_clock::time_point start);

}  // namespace benchwarmer
