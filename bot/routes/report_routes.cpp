#include <fmt/format.h>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/routes.hpp"
#include "config/repository_config.hpp"
#include "storage/system/lru_cache.hpp"
#include "storage/system/turnstile.hpp"

namespace benchwarmer {
namespace {

constexpr auto kAsClassic = Access::Purpose::classicRoute;

Thresholds requestedThresholds(const http::Request& request) {
  Thresholds thresholds;
  const auto read = [&](const char* name, auto parse, double& target) {
    if (request.query(name).empty()) return;
    const std::optional<double> value = parse(request.query(name));
    if (!value || *value < 0)
      throw http::Error(400, fmt::format("{} must be a number from 0 up", name));
    target = *value;
  };
  read("threshold", parsePercentage, thresholds.relative);
  read("floor", parseNumber, thresholds.heartbeats);
  return thresholds;
}

// All that a report's text depends on.
struct ReportOrder {
  StoredRun head;
  std::optional<StoredRun> base;
  Thresholds thresholds;
  report::Links links;

  std::string cacheKey() const {
    return fmt::format("{} {} {} {} {} {} {} {}", head.id, base ? base->id : 0, thresholds.relative,
                       thresholds.heartbeats, links.source, links.details, links.perfetto,
                       links.profiles);
  }
};

class ReportDesk {
 public:
  explicit ReportDesk(Services& services) : services_(services) {}

  http::Response answer(const http::Request& request, bool compares) {
    if (compares && request.query("base").empty()) {
      throw http::Error(400, "the report needs a commit to compare with: add ?base=SHA");
    }
    const auto [repository, head] =
        requireRun(services_, request, request.parameter("commit"), kAsClassic);
    std::optional<StoredRun> base;
    if (compares) base = requireRun(services_, request, request.query("base"), kAsClassic).run;
    const ReportOrder order = orderFor(request, repository, head, base);

    const std::lock_guard turn(rendering_);
    if (const auto known = rendered_.find(order.cacheKey())) return http::jsonResponse(*known);
    std::string text = render(order);
    const size_t size = text.size() + order.cacheKey().size();
    return http::jsonResponse(*rendered_.insert(order.cacheKey(), std::move(text), size));
  }

  // Asks neither GitHub nor an archive.
  std::optional<http::Response> answerAgain(const http::Request& request, bool compares) {
    RunStore& store = services_.store;
    if (store.isCatchingUp()) return std::nullopt;
    const auto repository =
        store.findRepository(request.parameter("owner"), request.parameter("name"));
    if (!repository || !services_.access.mayReadUnasked(request, *repository, kAsClassic))
      return std::nullopt;
    const auto head = store.findRun(*repository, request.parameter("commit"));
    const auto base = compares ? store.findRun(*repository, request.query("base")) : std::nullopt;
    if (!head || (compares && !base)) return std::nullopt;
    const auto known = rendered_.find(orderFor(request, *repository, *head, base).cacheKey());
    return known ? std::optional(http::jsonResponse(*known)) : std::nullopt;
  }

 private:
  ReportOrder orderFor(const http::Request& request, const Repository& repository,
                       const StoredRun& head, const std::optional<StoredRun>& base) const {
    return {head, base, requestedThresholds(request),
            reportLinks(services_, repository, head.commit, base ? base->commit : "")};
  }

  std::string render(const ReportOrder& order) {
    const report::Options options{.links = order.links};
    const auto head = services_.store.load(order.head);
    const auto base = order.base ? services_.store.load(*order.base) : nullptr;
    const report::Document document =
        base ? report::describeComparison(compareRuns(*base, *head, order.thresholds), options)
             : report::describeRun(*head, options);
    json::Writer out;
    return out.beginObject().field("markdown", report::toMarkdown(document)).endObject().str();
  }

  Services& services_;
  Turnstile rendering_{2};
  LruCache<std::string, std::string> rendered_{32 << 20};
};

}  // namespace

void addReportRoutes(Services& services) {
  const auto desk = std::make_shared<ReportDesk>(services);
  for (const bool compares : {false, true}) {
    services.router.add(
        {.method = "GET",
         .pattern = fmt::format("/:owner/:name/:commit/report/{}", compares ? "pr" : "weekly"),
         .handler = [=](const http::Request& request) { return desk->answer(request, compares); },
         .shortcut =
             [=](const http::Request& request) { return desk->answerAgain(request, compares); }});
  }
}

}  // namespace benchwarmer
