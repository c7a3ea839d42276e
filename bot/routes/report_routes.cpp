#include <fmt/format.h>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/query.hpp"
#include "bot/routes/requested_run.hpp"
#include "bot/routes/routes.hpp"
#include "bot/routes/workroom.hpp"
#include "storage/system/lru_cache.hpp"

namespace benchwarmer {
namespace {

constexpr auto kAsClassic = Access::Purpose::classicRoute;

// All that a report's text depends on.
struct ReportOrder {
  StoredRun head;
  std::optional<StoredRun> base;
  Thresholds thresholds;
  report::Links links;

  std::string cacheKey() const {
    return fmt::format("{} {} {} {} {} {} {} {}", head.id, base ? base->id : 0, thresholds.relative,
                       thresholds.floor.value_or(-1), links.source, links.details, links.perfetto,
                       links.profiles);
  }
};

class ReportDesk {
 public:
  explicit ReportDesk(Services& services) : services_(services) {}

  http::Response answer(const http::IncomingRequest& request, bool compares) {
    if (compares && request.query("base").empty()) {
      throw http::Error(400, "the report needs a commit to compare with: add ?base=SHA");
    }
    const std::string asked = questionKey(request);
    const auto [repository, head, base] =
        compares ? requireRunAndBase(services_, request, kAsClassic)
                 : requireRun(services_, request, kAsClassic, Linked::no);
    const Thresholds thresholds = requestedThresholds(request);
    const auto text = render(
        {head, base, thresholds, reportLinks(services_, repository, head, base, thresholds)});
    const bool byFullSha = isCommitSha(headAddress(request).commit) &&
                           (!compares || isCommitSha(baseAddress(request).commit));
    answered_.insert(asked, {repository, byFullSha ? kAsClassic : Access::Purpose::browse, text},
                     2 * asked.size() + text->size());
    return http::jsonResponse(*text);
  }

  std::optional<http::Response> answerAgain(const http::IncomingRequest& request) {
    const auto known = answered_.find(questionKey(request));
    if (!known || !services_.access.mayReadUnasked(request, known->repository, known->purpose)) {
      return std::nullopt;
    }
    return http::jsonResponse(*known->text);
  }

 private:
  struct Answer {
    Repository repository;
    Access::Purpose purpose;
    std::shared_ptr<const std::string> text;
  };

  // Differs whenever the same URL might lead to other runs, other readers or other links.
  std::string questionKey(const http::IncomingRequest& request) const {
    return fmt::format("{} {} {} {}", services_.store.changeCount(), services_.app.get() != nullptr,
                       postedPassExpiry(), request.target);
  }

  std::shared_ptr<const std::string> render(const ReportOrder& order) {
    const std::string key = order.cacheKey();
    if (auto known = rendered_.find(key)) return known;
    const WorkTurn turn(order.head, order.base);
    if (auto known = rendered_.find(key)) return known;
    RunStore& store = services_.store;
    const report::Options options{.links = order.links};
    const report::Document document =
        order.base ? report::describeComparison(
                         turn.compare(store, *order.base, order.head, order.thresholds)->comparison,
                         options)
                   : report::describeRun(*store.load(order.head), options);
    json::Writer out;
    std::string text =
        out.beginObject().field("markdown", report::toMarkdown(document)).endObject().str();
    const size_t size = key.size() + text.size();
    return rendered_.insert(key, std::move(text), size);
  }

  Services& services_;
  LruCache<std::string, std::string> rendered_{32 << 20};
  LruCache<std::string, Answer> answered_{16 << 20};
};

}  // namespace

void addReportRoutes(Services& services) {
  const auto desk = std::make_shared<ReportDesk>(services);
  for (const bool compares : {false, true}) {
    services.router.add(
        {.method = "GET",
         .pattern = fmt::format("/:owner/:name/:commit/report/{}", compares ? "pr" : "weekly"),
         .handler =
             [=](const http::IncomingRequest& request) { return desk->answer(request, compares); },
         .shortcut = std::bind_front(&ReportDesk::answerAgain, desk)});
  }
}

}  // namespace benchwarmer
