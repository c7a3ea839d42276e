#include "bot/routes/requested_run.hpp"

#include <fmt/format.h>

namespace benchwarmer {

RequestedRun requireRun(Services& services, const http::Request& request, std::string_view commit,
                        Access::Purpose purpose) {
  constexpr size_t kShortestSha = 7;
  const auto repository = services.access.findReadable(request, request.parameter("owner"),
                                                       request.parameter("name"), purpose);
  auto run = repository ? services.store.findRun(*repository, commit) : std::nullopt;
  if (repository && !run && commit.size() >= kShortestSha &&
      services.access.mayRead(request, *repository)) {
    const auto full = services.store.expandCommit(*repository, commit);
    if (full) run = services.store.findRun(*repository, *full);
  }
  if (!run) throw http::Error(404, fmt::format("no run found for commit {}", commit));
  return {*repository, *run};
}

}  // namespace benchwarmer
