#include "bot/web/data/subjects.hpp"

#include <fmt/format.h>

#include <deque>
#include <mutex>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "bot/web/data/listing.hpp"

namespace benchwarmer::web {
namespace {

[[noreturn]] void throwNoRun(std::string_view commit) {
  throw http::Error(404, fmt::format("No run is stored for commit {}.", shorten(commit, 80)));
}

RunSubject loadRun(const Site& site, const Repository& repository, std::string_view typed,
                   std::optional<size_t> number) {
  RunStore& store = site.services.store;
  const std::string commit = measuredCommit(site, repository, typed);
  const auto stored = number ? store.findRun(repository, commit, static_cast<int>(*number))
                             : store.findRun(repository, commit);
  if (stored) return {*stored, store.load(*stored)};
  if (!number) throwNoRun(commit);
  throw http::Error(404, fmt::format("Commit {} has no run {}.", commit, *number));
}

// Someone who looks at a comparison goes on to sort and page through it, so the last few are kept.
std::shared_ptr<const Comparison> compareOrRecall(const RunSubject& base, const RunSubject& head,
                                                  const Thresholds& thresholds) {
  struct Kept {
    std::weak_ptr<const Artifact> base;
    std::weak_ptr<const Artifact> head;
    Thresholds thresholds;
    std::shared_ptr<const Comparison> comparison;
  };
  constexpr size_t kKept = 4;
  static std::mutex mutex;
  static std::deque<Kept> recent;
  {
    const std::lock_guard lock(mutex);
    for (const Kept& kept : recent) {
      if (kept.base.lock() == base.artifact && kept.head.lock() == head.artifact &&
          kept.thresholds == thresholds) {
        return kept.comparison;
      }
    }
  }
  auto comparison = std::make_shared<const Comparison>(
      compareRuns(base.artifact->run, head.artifact->run, head.artifact->evidence, thresholds));
  const std::lock_guard lock(mutex);
  recent.push_front({base.artifact, head.artifact, thresholds, comparison});
  if (recent.size() > kKept) recent.pop_back();
  return comparison;
}

}  // namespace

RepositorySubject requestedRepository(const Site& site, const http::Request& request) {
  const std::optional<Repository> repository = site.services.access.findReadable(
      request, request.parameter("owner"), request.parameter("name"));
  if (!repository) throw http::Error(404, "There is nothing at this address.");
  return {*repository, RepositoryUrls(site, *repository)};
}

std::string measuredCommit(const Site& site, const Repository& repository, std::string_view typed) {
  const std::string prefix = toLower(trim(typed));
  if (prefix.empty()) throw InputError("A commit is missing: give its SHA.");
  const std::optional<std::string> commit = site.services.store.expandCommit(repository, prefix);
  if (!commit) throwNoRun(prefix);
  return *commit;
}

RunSubject requestedRun(const Site& site, const http::Request& request,
                        const Repository& repository) {
  return loadRun(site, repository, request.parameter("commit"), countParameter(request, "run"));
}

ComparisonSubject requestedComparison(const Site& site, const http::Request& request,
                                      const Repository& repository) {
  const RunSubject head = requestedRun(site, request, repository);
  const RunSubject base =
      loadRun(site, repository, request.query("base"), countParameter(request, "base_run"));
  return {base, head, compareOrRecall(base, head, requestedThresholds(request))};
}

}  // namespace benchwarmer::web
