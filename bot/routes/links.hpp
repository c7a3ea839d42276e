#pragma once

#include <optional>
#include <string>

#include "analysis/report/reports.hpp"
#include "bot/routes/services.hpp"

namespace benchwarmer {

inline constexpr const char* kPerfettoOrigin = "https://ui.perfetto.dev";
inline constexpr const char* kFirefoxProfilerOrigin = "https://profiler.firefox.com";

// The links of a report on `run`, compared with `base` if that is given. They open these very runs
// for ever. All are for a browser, and are safe to post wherever the repository itself can be seen.
report::Links reportLinks(const Services& services, const Repository& repository,
                          const StoredRun& run, const std::optional<StoredRun>& base = std::nullopt,
                          const Thresholds& thresholds = {});

// When the passes in today's reports expire. It changes once a day, so that reports can be cached.
UnixTime postedPassExpiry();

// The run's address for a viewer, which sends no credentials: unless the repository is public, it
// holds a pass, and whoever has it can use it until `expiry`.
std::string runUrlForViewers(const Services& services, const Repository& repository,
                             const StoredRun& run, UnixTime expiry);

std::string perfettoLink(const std::string& runUrl);
std::string firefoxProfilerLink(const std::string& runUrl, std::string_view module);

}  // namespace benchwarmer
