#include "bot/scheduler/caches.hpp"

#include <fmt/format.h>

#include <vector>

#include "analysis/support/text.hpp"
#include "config/cache_share.hpp"

namespace benchwarmer::bot {

void trimCaches(const RepositoryScope& scope) {
  std::vector<SavedCache> caches;
  scope.api.forEach(
      scope.path("/actions/caches?key=" + percentEncode(kCacheKeyPrefix)), "actions_caches",
      [&](json::View cache) {
        caches.push_back({cache["id"].integer(), cache["key"].string(),
                          cache["size_in_bytes"].integer(),
                          parseTimestamp(cache["last_accessed_at"].stringOr()).value_or(0)});
      });
  for (const int64_t id : cachesOverShare(caches)) {
    scope.api.remove(scope.path(fmt::format("/actions/caches/{}", id)));
  }
}

}  // namespace benchwarmer::bot
