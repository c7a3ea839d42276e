#pragma once

#include <optional>
#include <string>

#include "bot/state/records.hpp"

// All that the bot says, but for reports. Results are markdown, in which arguments stay text.
namespace benchwarmer::bot::wording {

// The only words that hold an hourglass.
std::string waiting(const Request& request, const std::optional<Measurement>& head,
                    const std::optional<Measurement>& base);
std::string superseded(const std::string& sha);
std::string cancelled(const std::string& sha);
std::string nothingToCancel();
std::string folded(const std::string& report);

std::string help();
std::string notUnderstood(const std::string& word);
std::string noPermission(const std::string& login);
std::string tooManyCommands(const std::string& login, int64_t limit);
std::string disabled();
std::string pushedSince(const std::string& head);
std::string notOneCommitOfPull(const std::string& prefix);
std::string unknownBase(const std::string& ref);
std::string nothingToCompare(const std::string& sha);
std::string lookUpRefused(const std::string& cause);
std::string configMistake(const std::string& repository, const std::string& url,
                          const std::string& mistake);

std::string missingWorkflow(const InstalledRepository& repository, const std::string& webUrl);
std::string noBaseUrl();
std::string workflowRefused(const std::string& cause);
std::string runNeverStarted();
// An empty conclusion is a run that has vanished.
std::string runGaveNoResult(const std::string& sha, const std::string& conclusion,
                            const std::string& logUrl);
std::string runTimedOut(const std::string& sha, int hours, const std::string& logUrl);
std::string baseFailed(const std::string& failure);
std::string unreadableRun(const std::string& cause);

std::string gateResult(double gate, bool failed);

// These are plain text.
std::string weeklyTitle(UnixTime date);
inline constexpr const char* kCheckName = "Benchwarmer";
inline constexpr const char* kChosenBaseCheckName = "Benchwarmer (chosen base)";
inline constexpr const char* kMeasuringTitle = "Measuring";
inline constexpr const char* kNoResultTitle = "No result";
inline constexpr const char* kRerunLabel = "Re-run";
inline constexpr const char* kRerunDescription = "Measure this commit again";

}  // namespace benchwarmer::bot::wording
