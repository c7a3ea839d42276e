#pragma once

#include <filesystem>
#include <stdexcept>
#include <string_view>

#include "analysis/report/document.hpp"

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

// The global options. `-C` and `--verbose` have already taken effect.
struct Context {
  bool json = false;
  bool offline = false;
  std::filesystem::path database;  // Empty for the default.
};

// Both write a result to stdout, ending in a line end.
void printText(std::string_view text);
void printDocument(const report::Document& document);

// Ends a command, on stderr: suggestNext("trace A/B.lean", "see which tactic is slow").
void suggestNext(std::string_view arguments, std::string_view purpose);

}  // namespace benchwarmer
