#include "bot/operations/request_log.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"

namespace benchwarmer {

void recordExchange(const http::Exchange& exchange) {
  const http::IncomingRequest& request = exchange.request;
  const std::string& route = exchange.route.pattern;
  const std::string status = std::to_string(exchange.status);
  countEvent({"http_requests_total", "Answered requests."},
             {{"method", exchange.route.method}, {"route", route}, {"status", status}});
  observeSeconds({"http_request_seconds", "From a request's head to its answer."}, exchange.seconds,
                 {{"route", route}});
  if (exchange.byShortcut) return;

  const auto cut = [](std::string_view text) { return shorten(text, 300); };
  const auto log = exchange.status >= 500 ? logError : logInfo;
  log("request", {{"request", request.id},
                  {"delivery", cut(request.header("x-github-delivery"))},
                  {"method", cut(request.method)},
                  {"route", route},
                  {"owner", cut(request.parameter("owner"))},
                  {"name", cut(request.parameter("name"))},
                  {"commit", cut(request.parameter("commit"))},
                  {"status", status},
                  {"seconds", fmt::format("{:.3f}", exchange.seconds)},
                  {"cause", cut(exchange.failure)}});
}

}  // namespace benchwarmer
