#pragma once

#include <array>
#include <string>
#include <vector>

#include "analysis/comparison/comparison.hpp"

// Decides what to rerun and for how long. The verdict on the reruns uses the same rule.
namespace benchwarmer {

enum class SampleVerdict { same, unsettled, changed };

// `floor` is the least change of interest; a tenth of the base counts as the least, too.
SampleVerdict judgeSamples(std::vector<double> base, std::vector<double> head, double floor);

inline constexpr std::array kRerunMetrics{Metric::cpuSeconds, Metric::wallSeconds,
                                          Metric::peakMemoryBytes};

std::vector<double> samplesOf(const std::vector<Usage>& usages, Metric metric);
SampleVerdict judgeRerun(const Rerun& rerun, Metric metric);
double floorOf(Metric metric);

// False once another round could not change the verdict, or too many have been tried.
bool needsAnotherRound(const Rerun& rerun);

// True if time or memory is confirmed to have grown.
bool confirmsRise(const Rerun& rerun);

// The modules whose time or memory may have changed unseen by heartbeats, likeliest first.
std::vector<std::string> modulesToRerun(const Comparison& comparison);

}  // namespace benchwarmer
