#include <fmt/format.h>

#include <vector>

#include "analysis/support/text.hpp"
#include "config/cache_share.hpp"
#include "runner/workflow/job.hpp"

namespace benchwarmer::workflow {

void trimCaches(const ActionsJob& job) {
  std::vector<SavedCache> caches;
  job.relay.forEachOnGitHub(
      "actions/caches?key=" + percentEncode(kCacheKeyPrefix), "actions_caches",
      [&](json::View cache) {
        caches.push_back({cache["id"].integer(), cache["key"].string(),
                          cache["size_in_bytes"].integerOr(0),
                          parseTimestamp(cache["last_accessed_at"].stringOr()).value_or(0)});
      });
  for (const int64_t id : cachesOverShare(caches)) {
    try {
      job.relay.github("DELETE", fmt::format("actions/caches/{}", id));
    } catch (const HttpError& error) {
      // Another push's job may have been quicker.
      if (error.status != 404) throw;
    }
  }
}

}  // namespace benchwarmer::workflow
