#include "bot/routes/requested_run.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

template <typename Found>
Found orNoRunFor(const RunAddress& address, const std::optional<Found>& found) {
  if (found) return *found;
  throw http::Error(404, fmt::format("no run found for commit {}", address.commit));
}

Repository readableRepository(Services& services, const http::IncomingRequest& request,
                              Access::Purpose purpose, Linked linked) {
  const RunAddress address = headAddress(request);
  const auto repository = addressedRepository(services.store, request, linked);
  return orNoRunFor(address, services.access.ifReadable(request, repository, purpose));
}

// Only those who may read everything can shorten a SHA.
RunAddress withFullSha(Services& services, const http::IncomingRequest& request,
                       const Repository& repository, RunAddress address) {
  constexpr size_t kShortestSha = 7;
  if (isCommitSha(address.commit)) {
    address.commit = toLower(address.commit);
  } else if (address.commit.size() >= kShortestSha &&
             services.access.mayRead(request, repository)) {
    address.commit =
        services.store.expandCommit(repository, address.commit).value_or(address.commit);
  }
  return address;
}

}  // namespace

RequestedRun requireRun(Services& services, const http::IncomingRequest& request,
                        Access::Purpose purpose, Linked linked) {
  const Repository repository = readableRepository(services, request, purpose, linked);
  const RunAddress typed = headAddress(request);
  const RunAddress address = withFullSha(services, request, repository, typed);
  return {repository, orNoRunFor(typed, chooseRun(services.store, repository, address))};
}

RequestedRun requireRunAndBase(Services& services, const http::IncomingRequest& request,
                               Access::Purpose purpose) {
  const RunAddress typedHead = headAddress(request);
  const RunAddress typedBase = baseAddress(request);
  const Repository repository = readableRepository(services, request, purpose, Linked::no);
  const RunAddress head = withFullSha(services, request, repository, typedHead);
  const RunAddress base = withFullSha(services, request, repository, typedBase);
  const StoredRun run =
      orNoRunFor(typedHead, chooseRun(services.store, repository, head, base.commit));
  return {repository, run,
          orNoRunFor(typedBase, chooseBaseRun(services.store, repository, base, run))};
}

}  // namespace benchwarmer
