#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bot/http/message.hpp"
#include "storage/runs/run_store.hpp"

// How an address names a run. Where it takes a SHA, a link that must last has `SHA.RUN`, or
// `SHA.RUN.REPOSITORY_ID`: Perfetto takes no address with a query. Nothing here asks who may read.
namespace benchwarmer {

struct RunAddress {
  std::string commit;        // As typed.
  int number = 0;            // 0 leaves the choice to chooseRun().
  int64_t repositoryId = 0;  // GitHub's; 0 leaves it to the name.
};

// What is not in the lasting form is taken as a commit.
RunAddress readAddress(const std::string& typed, std::optional<size_t> number = std::nullopt);
// From the route's `commit` and the query's `run`.
RunAddress headAddress(const http::IncomingRequest& request);
// From the query's `base` and `base_run`.
RunAddress baseAddress(const http::IncomingRequest& request);

// `SHA.RUN`, which names the run within its repository.
std::string numberedName(const StoredRun& run);
// What stands for this very run in place of its SHA, whatever is uploaded or renamed later.
std::string lastingName(const Repository& repository, const StoredRun& run);

// The repository that the route's `owner` and `name` mean, or once meant. A name that another
// repository has taken leads to that one, unless the route is one that reports link to and only a
// former holder has the commit.
enum class Linked { no, yes };
std::optional<Repository> addressedRepository(RunStore& store, const http::IncomingRequest& request,
                                              Linked linked);

// These take a full SHA. Without a number they give the commit's run to report, or one as good that
// suits the other side better: a head with evidence against `base`, and a base of the head's
// method. The base of a run of the same commit is another run, if there is one.
std::optional<StoredRun> chooseRun(RunStore& store, const Repository& repository,
                                   const RunAddress& address, std::string_view base = "");
std::optional<StoredRun> chooseBaseRun(RunStore& store, const Repository& repository,
                                       const RunAddress& address, const StoredRun& head);

}  // namespace benchwarmer
