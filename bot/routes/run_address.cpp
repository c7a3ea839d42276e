#include "bot/routes/run_address.hpp"

#include <fmt/format.h>

#include <charconv>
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

// What is not in the lasting form is taken as a commit, of which there will be no run.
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

}  // namespace

RunAddress headAddress(const http::IncomingRequest& request) {
  return readAddress(request.parameter("commit"), countParameter(request, "run"));
}

RunAddress baseAddress(const http::IncomingRequest& request) {
  return readAddress(request.query("base"), countParameter(request, "base_run"));
}

std::string lastingName(const Repository& repository, const StoredRun& run) {
  // An id that only an uploader has stated may yet be corrected.
  const std::string id = repository.installed ? fmt::format(".{}", repository.githubId) : "";
  return fmt::format("{}.{}{}", run.commit, run.number, id);
}

std::optional<Repository> addressedRepository(RunStore& store, const http::IncomingRequest& request,
                                              Linked linked) {
  const RunAddress address = readAddress(request.parameter("commit"), std::nullopt);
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
  return chooseAmongRuns(store, repository, address,
                         [&](const StoredRun& run) { return run.method == head.method; });
}

}  // namespace benchwarmer
