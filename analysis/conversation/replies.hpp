#pragma once

#include <string>

#include "analysis/comparison/comparison.hpp"

// Answers to `!bench` that are the same with the App and without it, in markdown.
namespace benchwarmer::replies {

inline constexpr const char* kCheckName = "Benchwarmer";
inline constexpr const char* kNoResultTitle = "No result";

// Others' text, kept short and kept as text.
std::string prose(const std::string& text);
std::string code(const std::string& text, const std::string& url = "");
std::string commit(const std::string& sha);
std::string logLink(const std::string& url);  // Empty if the URL is.

std::string help();
std::string notUnderstood(const std::string& word);
std::string noPermission(const std::string& login);
std::string disabled();
std::string fixNeedsApp();
std::string configMistake(const std::string& repository, const std::string& url,
                          const std::string& mistake);

std::string pushedSince(const std::string& head, const std::string& command);
std::string notOneCommitOfPull(const std::string& prefix);
std::string unknownBase(const std::string& ref);
std::string nothingToCompare(const std::string& sha);
std::string lookUpRefused(const std::string& cause);

std::string superseded(const std::string& sha);
std::string cancelled(const std::string& sha);
std::string nothingToCancel();

// A paragraph to follow a report. Empty if there is no gate.
std::string gateResult(const Gate& gate, const std::string& whyItFails);

}  // namespace benchwarmer::replies
