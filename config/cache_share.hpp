#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/support/time.hpp"

// A repository's Actions caches share 10 GB, past which GitHub evicts any of them, the project's
// own included. Ours keep to a part of that.
namespace benchwarmer {

inline constexpr std::string_view kCacheKeyPrefix = "benchwarmer/";  // Then OWNER/NAME/DIGEST.
inline constexpr int64_t kCacheShareBytes = 3'000'000'000;

struct SavedCache {
  int64_t id = 0;  // Grows with each that is saved.
  std::string key;
  int64_t bytes = 0;
  UnixTime lastUsedAt = 0;
};

// The ids of those of ours that must go. Each project's newest is the last to, and the newest of
// all stays whatever its size, since without it every run would build everything.
std::vector<int64_t> cachesOverShare(std::vector<SavedCache> caches);

}  // namespace benchwarmer
