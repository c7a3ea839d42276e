#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "bot/state/records.hpp"

// What only the App says: reports and `replies` are shared with the command. Results are markdown,
// in which arguments stay text.
namespace benchwarmer::bot::wording {

// The only words that hold an hourglass.
std::string waiting(const Request& request, const std::vector<Need>& needs);
std::string folded(const std::string& report);

std::string tooManyCommands(const std::string& login, int64_t limit);
std::string missingWorkflow(const InstalledRepository& repository, const std::string& webUrl);
std::string archived();
std::string noBaseUrl();
std::string workflowRefused(const std::string& cause);
std::string runNeverStarted();
// An empty conclusion is a run that has vanished.
std::string runGaveNoResult(const Measurement& measurement, const std::string& conclusion);
std::string runTimedOut(const Measurement& measurement, int hours);
std::string unusablePart(const Measurement& shard, const std::string& cause);
std::string shardGivenUp(const Measurement& shard, int tries);
std::string baseFailed(const std::string& failure);
std::string methodsDiffer(const Request& request);
std::string unreadableRun(const std::string& cause);

std::string queueHasNoGate();
std::string leftQueue(const std::string& sha);

std::string refusedEdits(const std::string& cause);
std::string madeByForksJob();
// A code block whose fence is longer than any that the lines could close it with.
std::string fenced(std::string_view language, const std::string& lines);
std::string whereEditsAre(size_t suggested, size_t patched, size_t leftOut,
                          const std::string& patchBlock);

// These are plain text.
std::string plainText(const std::string& markdown);
std::string addWorkflowUrl(const InstalledRepository& repository, const std::string& webUrl);
std::string sequenceTitle(size_t measured, size_t steps);
std::string weeklyTitle(UnixTime date);
inline constexpr const char* kChosenBaseCheckName = "Benchwarmer (chosen base)";
inline constexpr const char* kMeasuringTitle = "Measuring";
inline constexpr const char* kWaivedTitle = "No gate is set";
inline constexpr const char* kRerunLabel = "Re-run";
inline constexpr const char* kRerunDescription = "Measure this commit again";

}  // namespace benchwarmer::bot::wording
