#include "bot/operations/damage.hpp"
#include "bot/operations/metrics.hpp"
#include "bot/routes/routes.hpp"

namespace benchwarmer {

void addStatusRoutes(Services& services) {
  const auto health = [](const http::IncomingRequest&) {
    const std::string damage = describeDamage();
    return damage.empty() ? http::textResponse(200, "ok") : http::textResponse(503, damage);
  };
  services.router.add(
      {.method = "GET", .pattern = "/health", .handler = health, .shortcut = health});

  services.router.get("/-/metrics", [&services](const http::IncomingRequest&) {
    setGauge(
        {"disk_free_bytes", "Space left for the data directory."},
        static_cast<double>(std::filesystem::space(services.settings.dataDirectory).available));
    setGauge({"index_catching_up", "1 while archives wait to be indexed."},
             services.store.isCatchingUp() ? 1 : 0);
    return http::Response{200, "text/plain; version=0.0.4; charset=utf-8", renderMetrics()};
  });
}

}  // namespace benchwarmer
