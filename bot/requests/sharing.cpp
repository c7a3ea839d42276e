#include "bot/requests/sharing.hpp"

#include <fmt/format.h>

#include "analysis/sharing/first_look_report.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/github/changed_files.hpp"
#include "bot/operations/log.hpp"
#include "bot/requests/project.hpp"
#include "bot/routes/workroom.hpp"
#include "bot/state/parts.hpp"
#include "config/cache_share.hpp"
#include "config/rules.hpp"
#include "storage/archive/parts.hpp"

namespace benchwarmer::bot {
namespace {

bool isStillCached(const RepositoryScope& scope, const std::string& digest) {
  const std::optional<InstalledRepository> host = findWorkflowHost(scope);
  if (!host) return false;
  const std::string key =
      fmt::format("{}{}/{}", kCacheKeyPrefix, scope.repository.fullName(), digest);
  const json::Document caches = scope.api.get(
      fmt::format("/repos/{}/actions/caches?key={}", host->fullName(), percentEncode(key)));
  return caches["total_count"].integer() > 0;
}

std::string wordFirstLook(const RepositoryScope& scope, const Request& request,
                          const Measurement& measurement) {
  const auto stored = scope.store.findRun(scope.stored(), request.base.sha, request.base.run);
  if (!stored) return "";
  const WorkTurn turn(*stored);
  const std::shared_ptr<const Artifact> base = scope.store.load(*stored);
  const FirstLook look = readFirstLook(partFile(scope.bot, measurement));
  if (!report::hasFirstLook(base->run, look)) return "";
  report::Options options;
  options.links.source = fmt::format("{}/blob/{}/", scope.webUrl(), request.head.sha);
  options.baseLabel = request.baseLabel();
  constexpr size_t kRoomBesideStatus = report::kMaxMarkdownBytes / 2;
  const Thresholds thresholds = thresholdsOf(parseRepositoryConfig(request.config));
  return report::toMarkdown(report::describeFirstLook(base->run, look, thresholds, options),
                            kRoomBesideStatus);
}

}  // namespace

JobPlan planSharing(const RepositoryScope& scope, const Order& order,
                    const StoredRun& earlier) try {
  const RepositoryConfig config = parseRepositoryConfig(order.config);
  if (config.maxRunners == 1) return {};
  JobRequest wanted{.full = order.isFull(),
                    .maxRunners = config.maxRunners,
                    .longSeconds = static_cast<double>(config.shareAfterSeconds)};
  if (earlier.commit != order.sha) {
    for (github::ChangedFile& file :
         github::listChangedFiles(scope.api, scope.path(), earlier.commit, order.sha)) {
      wanted.editedPaths.push_back(std::move(file.path));
    }
  }
  JobPlan plan;
  std::string digest;
  {
    const WorkTurn turn(earlier);
    const std::shared_ptr<const Artifact> artifact = scope.store.load(earlier);
    digest = artifact->run.cacheDigest;
    if (!digest.empty()) plan = planJobs(artifact->run, wanted);
  }
  const bool needsCache = plan.runners > 1 || plan.firstLook;
  return needsCache && isStillCached(scope, digest) ? plan : JobPlan();
} catch (const github::Error& error) {
  if (error.transient()) throw;
  return {};
} catch (const InputError&) {
  return {};
} catch (const DamagedArchive&) {
  return {};
}

void takeFirstLook(const RepositoryScope& scope, Request& request, const Measurement& look) {
  if (look.state != Measurement::State::uploaded || !request.shown.firstLook.empty()) return;
  try {
    request.shown.firstLook = wordFirstLook(scope, request, look);
  } catch (const std::exception& error) {
    logWarning("a first look is not shown", {{"ticket", look.ticket}, {"cause", error.what()}});
  }
  if (request.shown.firstLook.empty()) scope.ledger.dropNeeds(request.id, Need::Role::firstLook);
}

}  // namespace benchwarmer::bot
