#pragma once

#include <optional>

#include "bot/routes/run_address.hpp"
#include "bot/routes/services.hpp"

// These throw a 404 that names the commit, the same whether the run is missing, or the repository
// is, or the client may not read it.
namespace benchwarmer {

struct RequestedRun {
  Repository repository;
  StoredRun run;
  std::optional<StoredRun> base;
};

RequestedRun requireRun(Services& services, const http::IncomingRequest& request,
                        Access::Purpose purpose, Linked linked);

// With the run of the query's `base`, from the same repository.
RequestedRun requireRunAndBase(Services& services, const http::IncomingRequest& request,
                               Access::Purpose purpose);

}  // namespace benchwarmer
