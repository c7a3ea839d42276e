#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "analysis/conversation/bench_command.hpp"

// Which commits a `!bench` means, given what GitHub says.
namespace benchwarmer {

// Why a command measures nothing, in markdown.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The pull request's `head`, or its one commit that the command names. The asker vouched for the
// code that was there when they wrote, so after a push only a whole SHA is taken. Throws a Refusal.
std::string chooseHead(const std::string& head, const BenchCommand& command, bool pushedSinceAsked,
                       const std::function<std::vector<std::string>()>& listCommitsOfPull);

// Git allows no other name, and in a URL it would lead elsewhere.
bool isWellFormedRef(const std::string& ref);

// GitHub also finds a fork's commit, by its SHA or by its pull request.
bool mayBeFromFork(const std::string& ref, const std::string& sha);

}  // namespace benchwarmer
