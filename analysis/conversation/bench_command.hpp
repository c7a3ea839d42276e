#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace benchwarmer {

struct BenchCommand {
  enum class Verb { measure, cancel, help, fix };

  Verb verb = Verb::measure;
  std::string commit;  // Lower-case hex; empty for the head.
  std::string base;
  bool full = false;
  std::string misread;  // A word that was not understood, which makes the verb `help`.

  bool operator==(const BenchCommand&) const = default;
};

// The comment's first line that is a command, or a near miss of one, outside quotes and code.
std::optional<BenchCommand> parseBenchCommand(std::string_view comment);

}  // namespace benchwarmer
