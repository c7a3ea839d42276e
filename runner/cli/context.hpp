#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/report/document.hpp"
#include "analysis/support/json.hpp"

// What every command is given, and how it answers.
namespace benchwarmer {

inline constexpr int kExitDone = 0;
inline constexpr int kExitFailed = 1;  // Also what an exception gives.
inline constexpr int kExitUsage = 2;
inline constexpr int kExitGateFailed = 3;

class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The global options. `-C`, `--markdown` and `--verbose` have already taken effect.
struct GlobalOptions {
  bool json = false;
  bool offline = false;
  std::filesystem::path database;  // Empty for the default.
};

void setMarkdown(bool markdown);
bool printsMarkdown();

// Both write a result to stdout, ending in a line end.
void printText(std::string_view text);
void printDocument(const report::Document& document);

// For --summary. Does nothing if there is no file name.
void appendSummary(const std::string& file, std::string_view markdown);

// An object with the schema `benchwarmer.<kind>/v1` and the fields that `writeFields` adds.
std::string resultJson(std::string_view kind,
                       const std::function<void(json::Writer&)>& writeFields);

// As it must be typed in a shell.
std::string shellWords(const std::vector<std::string>& words);

// Ends a command, on stderr: suggestNext("trace A/B.lean", "see which tactic is slow").
void suggestNext(std::string_view arguments, std::string_view purpose);

// For a global option without which a suggestion would not work. An empty value is left out.
void repeatInSuggestions(const std::string& option, const std::string& value);

}  // namespace benchwarmer
