#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/system/process.hpp"
#include "storage/local_history/records.hpp"

namespace benchwarmer {

struct Subject {
  Configuration configuration;
  Command command;  // Where its output goes is for the sampler to say.
};

struct Sampled;

struct SamplingPlan {
  std::string title;  // For the progress line.
  int warmup = 0;
  int samples = 1;
  bool readsReports = true;  // See ProgramReport.
  bool stopsAllOnFailure = false;
  std::function<void()> setUp;  // Runs, untimed, before each warmup and each sample.
  // Asked after the last of `samples`, and again after each further round that it has asked for.
  std::function<bool(const std::vector<Sampled>&)> wantsMore;
};

struct Sampled {
  MeasuredConfiguration measurement;  // A sample that failed is its last.
  int exitCode = 0;  // The first that was not 0; as in a shell, 127 if it could not start.
  bool failedInWarmup = false;
  bool ignoredALine = false;  // Of its report, which has been said once on stderr.
};

// Runs each subject in fresh processes, all of them in turn round after round, so that a machine
// that drifts weighs on all alike. One that fails is not run again. Any that is cut short, for
// whatever reason, has an error.
std::vector<Sampled> takeSamples(const std::vector<Subject>& subjects, const SamplingPlan& plan);

// From now on the first Ctrl-C only ends takeSamples(), so that what it has can be kept.
void stopSamplingOnInterrupt();

// "size=512 variant=a"
std::string describeConfiguration(const Configuration& configuration);

}  // namespace benchwarmer
