#pragma once

#include <string>

#include "analysis/report/reports.hpp"
#include "bot/routes/services.hpp"

namespace benchwarmer {

inline constexpr const char* kPerfettoOrigin = "https://ui.perfetto.dev";
inline constexpr const char* kFirefoxProfilerOrigin = "https://profiler.firefox.com";

// The links of a report on `commit`, compared with `base` if that is given. All are for a browser
// to open, and are safe to post wherever the repository itself can be seen.
report::Links reportLinks(const Services& services, const Repository& repository,
                          std::string_view commit, std::string_view base = "",
                          const Thresholds& thresholds = {});

// From the query's `threshold` and `floor`, which a details link carries unless they are the
// defaults.
Thresholds requestedThresholds(const http::Request& request);

// When the passes in today's reports expire. It changes once a day, so that reports can be cached.
UnixTime postedPassExpiry();

// The run's address for a viewer, which sends no credentials: unless the repository is public, it
// holds a pass, and whoever has it can use it until `expiry`.
std::string runUrlForViewers(const Services& services, const Repository& repository,
                             std::string_view commit, UnixTime expiry);

std::string perfettoLink(const std::string& runUrl);
std::string firefoxProfilerLink(const std::string& runUrl, std::string_view module);

}  // namespace benchwarmer
