#pragma once

#include <string>

#include "analysis/report/reports.hpp"
#include "bot/routes/services.hpp"

namespace benchwarmer {

// The links of a report on `commit`, compared with `base` if that is given. All are for a browser
// to open, and are safe to post wherever the repository itself can be seen.
report::Links reportLinks(const Services& services, const Repository& repository,
                          std::string_view commit, std::string_view base = "");

}  // namespace benchwarmer
