#include "bot/routes/run_address.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <tuple>
#include <vector>

#include "analysis/support/text.hpp"
#include "bot/routes/query.hpp"

namespace benchwarmer {
namespace {

template <typename Number>
bool readPositive(std::string_view text, Number& number) {
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end && number > 0;
}

template <typename Suits>
std::optional<StoredRun> chooseAmongRuns(RunStore& store, const Repository& repository,
                                         const RunAddress& address, Suits suits) {
  if (address.number != 0) return store.findRun(repository, address.commit, address.number);
  const std::vector<StoredRun> runs = store.runsOf(repository, address.commit);
  if (runs.empty()) return std::nullopt;
  const StoredRun& usual = runs.front();
  for (const StoredRun& run : runs) {
    if (run.trusted == usual.trusted && run.partial == usual.partial && suits(run)) return run;
  }
  return usual;
}

// The one before it, or else the one after.
std::optional<StoredRun> neighbouringRun(RunStore& store, const Repository& repository,
                                         const StoredRun& run) {
  std::vector<StoredRun> runs = store.runsOf(repository, run.commit);
  const auto nearest = std::ranges::min_element(runs, {}, [&](const StoredRun& other) {
    return std::tuple(other.number == run.number, other.number > run.number,
                      std::abs(other.number - run.number));
  });
  return nearest == runs.end() ? std::nullopt : std::optional(*nearest);
}

}  // namespace

RunAddress readAddress(const std::string& typed, std::optional<size_t> number) {
  const std::vector<std::string_view> parts = split(typed, '.');
  RunAddress address{std::string(parts.front())};
  const bool lasting = (parts.size() == 2 || parts.size() == 3) &&
                       readPositive(parts[1], address.number) &&
                       (parts.size() == 2 || readPositive(parts[2], address.repositoryId));
  if (!lasting) address = {typed};
  if (number) address.number = static_cast<int>(*number);
  return address;
}

RunAddress headAddress(const http::IncomingRequest& request) {
  return readAddress(request.parameter("commit"), countParameter(request, "run"));
}

RunAddress baseAddress(const http::IncomingRequest& request) {
  return readAddress(request.query("base"), countParameter(request, "base_run"));
}

std::string numberedName(const StoredRun& run) {
  return fmt::format("{}.{}", run.commit, run.number);
}

std::string lastingName(const Repository& repository, const StoredRun& run) {
  // An id that only an uploader has stated may yet be corrected.
  const std::string id = repository.installed ? fmt::format(".{}", repository.githubId) : "";
  return numberedName(run) + id;
}

std::optional<Repository> addressedRepository(RunStore& store, const http::IncomingRequest& request,
                                              Linked linked) {
  const RunAddress address = readAddress(request.parameter("commit"));
  if (address.repositoryId != 0) return store.findRepository(address.repositoryId);
  return store.followName(request.parameter("owner"), request.parameter("name"),
                          linked == Linked::yes ? address.commit : "");
}

std::optional<StoredRun> chooseRun(RunStore& store, const Repository& repository,
                                   const RunAddress& address, std::string_view base) {
  if (base.empty() && address.number == 0) return store.findRun(repository, address.commit);
  return chooseAmongRuns(store, repository, address,
                         [&](const StoredRun& run) { return run.comparedWith == base; });
}

std::optional<StoredRun> chooseBaseRun(RunStore& store, const Repository& repository,
                                       const RunAddress& address, const StoredRun& head) {
  if (address.number == 0 && address.commit == head.commit) {
    return neighbouringRun(store, repository, head);
  }
  return chooseAmongRuns(store, repository, address,
                         [&](const StoredRun& run) { return run.method == head.method; });
}

}  // namespace benchwarmer
