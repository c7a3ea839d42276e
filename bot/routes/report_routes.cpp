#include <fmt/format.h>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/requested_run.hpp"
#include "bot/routes/routes.hpp"
#include "storage/system/lru_cache.hpp"
#include "storage/system/turnstile.hpp"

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
                       thresholds.heartbeats, links.source, links.details, links.perfetto,
                       links.profiles);
  }
};

class ReportDesk {
 public:
  explicit ReportDesk(Services& services) : services_(services) {}

  http::Response answer(const http::Request& request, bool compares) {
    const std::string& commit = request.parameter("commit");
    const std::string& baseCommit = request.query("base");
    if (compares && baseCommit.empty()) {
      throw http::Error(400, "the report needs a commit to compare with: add ?base=SHA");
    }
    const std::string asked = questionKey(request);
    const auto [repository, head] = requireRun(services_, request, commit, kAsClassic);
    std::optional<StoredRun> base;
    if (compares) base = requireRun(services_, request, baseCommit, kAsClassic).run;
    const Thresholds thresholds = requestedThresholds(request);
    const auto text = render(
        {head, base, thresholds,
         reportLinks(services_, repository, head.commit, base ? base->commit : "", thresholds)});
    const bool byFullSha = isCommitSha(commit) && (!compares || isCommitSha(baseCommit));
    answered_.insert(asked, {repository, byFullSha ? kAsClassic : Access::Purpose::browse, text},
                     2 * asked.size() + text->size());
    return http::jsonResponse(*text);
  }

  std::optional<http::Response> answerAgain(const http::Request& request) {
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
  std::string questionKey(const http::Request& request) const {
    return fmt::format("{} {} {} {}", services_.store.changeCount(), services_.app.get() != nullptr,
                       postedPassExpiry(), request.target);
  }

  std::shared_ptr<const std::string> render(const ReportOrder& order) {
    const std::string key = order.cacheKey();
    if (auto known = rendered_.find(key)) return known;
    const std::lock_guard turn(rendering_);
    if (auto known = rendered_.find(key)) return known;
    const report::Options options{.links = order.links};
    const auto head = services_.store.load(order.head);
    const auto base = order.base ? services_.store.load(*order.base) : nullptr;
    const report::Document document =
        base ? report::describeComparison(
                   compareRuns(base->run, head->run, head->evidence, order.thresholds), options)
             : report::describeRun(*head, options);
    json::Writer out;
    std::string text =
        out.beginObject().field("markdown", report::toMarkdown(document)).endObject().str();
    const size_t size = key.size() + text.size();
    return rendered_.insert(key, std::move(text), size);
  }

  Services& services_;
  Turnstile rendering_{2};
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
         .handler = [=](const http::Request& request) { return desk->answer(request, compares); },
         .shortcut = std::bind_front(&ReportDesk::answerAgain, desk)});
  }
}

}  // namespace benchwarmer
