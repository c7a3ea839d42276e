#include "config/cache_share.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace benchwarmer {

std::vector<int64_t> cachesOverShare(std::vector<SavedCache> caches) {
  std::erase_if(caches, [](const SavedCache& c) { return !c.key.starts_with(kCacheKeyPrefix); });
  std::ranges::sort(caches, std::greater(), &SavedCache::id);
  std::set<std::string> projects;
  std::vector<SavedCache> byWorth;
  std::vector<SavedCache> older;
  for (const SavedCache& cache : caches) {
    const bool isNewest = projects.insert(cache.key.substr(0, cache.key.rfind('/'))).second;
    (isNewest ? byWorth : older).push_back(cache);
  }
  std::ranges::stable_sort(older, std::greater(), &SavedCache::lastUsedAt);
  byWorth.insert(byWorth.end(), older.begin(), older.end());

  std::vector<int64_t> over;
  int64_t keptBytes = 0;
  for (const SavedCache& cache : byWorth) {
    if (&cache == &byWorth.front() || keptBytes + cache.bytes <= kCacheShareBytes) {
      keptBytes += cache.bytes;
    } else {
      over.push_back(cache.id);
    }
  }
  return over;
}

}  // namespace benchwarmer
