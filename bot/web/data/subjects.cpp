#include "bot/web/data/subjects.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/query.hpp"

namespace benchwarmer::web {
namespace {

[[noreturn]] void throwNoRun(std::string_view commit) {
  throw http::Error(404, fmt::format("No run is stored for commit {}.", shorten(commit, 80)));
}

StoredRun orNotFound(const RunAddress& address, const std::optional<StoredRun>& run) {
  if (run) return *run;
  if (address.number == 0) throwNoRun(address.commit);
  throw http::Error(404, fmt::format("Commit {} has no run {}.", address.commit, address.number));
}

}  // namespace

RepositorySubject requestedRepository(const Site& site, const http::IncomingRequest& request) {
  const auto repository = site.services.access.ifReadable(
      request, addressedRepository(site.services.store, request, Linked::yes));
  if (!repository) throw http::Error(404, "There is nothing at this address.");
  return {*repository, RepositoryUrls(site, *repository)};
}

RunAddress withMeasuredCommit(const Site& site, const Repository& repository, RunAddress address) {
  const std::string prefix = toLower(trim(address.commit));
  if (prefix.empty()) throw InputError("A commit is missing: give its SHA.");
  const std::optional<std::string> commit = site.services.store.expandCommit(repository, prefix);
  if (!commit) throwNoRun(prefix);
  address.commit = *commit;
  return address;
}

const Module& requestedModule(const Run& run, std::string_view name) {
  if (name.empty()) throw InputError("A module is missing: give its name.");
  const Module* module = findModule(run, name);
  if (module == nullptr) throw http::Error(404, "This run has no such module.");
  return *module;
}

RunSubject requestedRun(const Site& site, const http::IncomingRequest& request,
                        const Repository& repository) {
  RunStore& store = site.services.store;
  const RunAddress address = withMeasuredCommit(site, repository, headAddress(request));
  const StoredRun run = orNotFound(address, chooseRun(store, repository, address));
  return {std::make_unique<WorkTurn>(run), run, store.load(run)};
}

ComparisonSubject requestedComparison(const Site& site, const http::IncomingRequest& request,
                                      const Repository& repository) {
  RunStore& store = site.services.store;
  const RunAddress head = withMeasuredCommit(site, repository, headAddress(request));
  const RunAddress base = withMeasuredCommit(site, repository, baseAddress(request));
  const Thresholds thresholds = requestedThresholds(request);
  ComparisonSubject subject;
  subject.head = orNotFound(head, chooseRun(store, repository, head, base.commit));
  subject.base = orNotFound(base, chooseBaseRun(store, repository, base, subject.head));
  subject.turn = std::make_unique<WorkTurn>(subject.head, subject.base);
  subject.runs = subject.turn->compare(store, subject.base, subject.head, thresholds);
  return subject;
}

}  // namespace benchwarmer::web
