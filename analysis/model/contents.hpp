#pragma once

#include "analysis/model/run.hpp"

namespace benchwarmer {

// What a run holds beyond its modules' times. Code that depends on one of these asks here, and need
// not know which kind of artifact the run came from.
struct RunContents {
  bool heartbeats = true;
  bool imports = true;  // If not, it has a `recordedLongestPath`.
  bool sourceHashes = true;
  bool everyDeclaration = true;  // If not, it lists only the slow ones.

  bool operator==(const RunContents&) const = default;
};

inline RunContents contentsOf(const Run& run) {
  return run.format == RunFormat::classic ? RunContents{false, false, false, false} : RunContents{};
}

}  // namespace benchwarmer
