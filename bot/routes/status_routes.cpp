#include "bot/operations/metrics.hpp"
#include "bot/routes/routes.hpp"

namespace benchwarmer {

void addStatusRoutes(Services& services) {
  const auto healthy = [](const http::Request&) { return http::textResponse(200, "ok"); };
  services.router.add(
      {.method = "GET", .pattern = "/health", .handler = healthy, .shortcut = healthy});

  services.router.get("/-/metrics", [&services](const http::Request&) {
    setGauge(
        {"disk_free_bytes", "Space left for the data directory."},
        static_cast<double>(std::filesystem::space(services.settings.dataDirectory).available));
    setGauge({"index_catching_up", "1 while archives wait to be indexed."},
             services.store.isCatchingUp() ? 1 : 0);
    return http::Response{200, "text/plain; version=0.0.4; charset=utf-8", renderMetrics()};
  });
}

}  // namespace benchwarmer
