#pragma once

#include <cstddef>
#include <string_view>

#include "analysis/model/run.hpp"

// The most that an artifact may hold. A fork's job can write one, so every text and list has a
// bound. docs/api.md lists them for users.
namespace benchwarmer::bounds {

inline constexpr size_t kModules = 100'000;
inline constexpr size_t kDeclarations = 2'000'000;
inline constexpr size_t kDeclarationsInModule = 100'000;
inline constexpr size_t kBytesInMemory = size_t{600} << 20;  // As bytesInMemory() counts them.

inline constexpr size_t kSamples = 1000;
inline constexpr size_t kBenchmarks = 200;
inline constexpr size_t kSecondLooks = 10'000;  // Reruns, and also traces.
inline constexpr size_t kEntries = 2000;        // Dependencies, linters, metrics and the like.

// What passes these two is left out, and the rest of the artifact is kept.
inline constexpr size_t kSourceBytes = size_t{512} << 10;     // Of one side of a traced module.
inline constexpr size_t kTraceDetailBytes = size_t{6} << 20;  // All sources, steps and constants.

inline constexpr size_t kBenchmarkNameBytes = 200;
inline constexpr size_t kLabelBytes = 300;  // A module's name, a toolchain, a revision or a hash.
inline constexpr size_t kNameBytes = 1200;  // A path, or a name that Lean or a program made.
inline constexpr size_t kMessageBytes = 10'000;

// Roughly what the module takes.
size_t bytesInMemory(const Module& module);

// Adds up a run's modules, so that a reader can stop before it holds too many.
class Tally {
 public:
  // Throws LimitError.
  void add(const Module& module);

 private:
  size_t modules_ = 0;
  size_t declarations_ = 0;
  size_t bytes_ = 0;
};

// Throws a LimitError such as "`owner` has over 1000 `things`".
void checkCount(size_t count, size_t most, std::string_view owner, std::string_view things);

}  // namespace benchwarmer::bounds
