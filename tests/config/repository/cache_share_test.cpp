#include "config/cache_share.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

namespace benchwarmer {
namespace {

constexpr int64_t kGigabyte = 1'000'000'000;

TEST(CacheShare, AQuietProjectsOnlyCacheOutlastsABusyOnesOlderCaches) {
  EXPECT_THAT(cachesOverShare({{1, "benchwarmer/o/quiet/a", kGigabyte, 1},
                               {2, "benchwarmer/o/busy/a", kGigabyte, 9},
                               {3, "benchwarmer/o/busy/b", kGigabyte, 3},
                               {4, "benchwarmer/o/busy/c", kGigabyte, 4}}),
              ::testing::ElementsAre(3));
}

RC_GTEST_PROP(CacheShare, WhatIsLeftFitsOrIsTheNewestAlone, (const std::vector<uint32_t>& sizes)) {
  std::vector<SavedCache> caches = {{0, "the-projects-own", 9 * kGigabyte}};
  for (const uint32_t size : sizes) {
    caches.push_back(
        {std::ssize(caches), "benchwarmer/o/" + std::to_string(size % 3) + "/a", size});
  }
  const std::vector<int64_t> over = cachesOverShare(caches);
  int64_t kept = 0;
  for (size_t i = 1; i < caches.size(); ++i) {
    if (std::ranges::count(over, caches[i].id) == 0) kept += caches[i].bytes;
  }
  RC_ASSERT(std::ranges::count(over, 0) + std::ranges::count(over, caches.back().id) == 0);
  RC_ASSERT(kept <= std::max(kCacheShareBytes, caches.back().bytes));
}

}  // namespace
}  // namespace benchwarmer
