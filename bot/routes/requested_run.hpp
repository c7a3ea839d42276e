#pragma once

#include "bot/routes/services.hpp"

namespace benchwarmer {

struct RequestedRun {
  Repository repository;
  StoredRun run;
};

// The run of `commit` in the route's `:owner` and `:name`. Throws a 404 that names the commit, the
// same whether the run is missing, or the repository is, or the client may not read it.
RequestedRun requireRun(Services& services, const http::Request& request, std::string_view commit,
                        Access::Purpose purpose);

}  // namespace benchwarmer
