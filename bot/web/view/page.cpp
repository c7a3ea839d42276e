#include "bot/web/view/page.hpp"

#include <fmt/format.h>

#include <cctype>

#include "analysis/support/text.hpp"
#include "bot/web/urls.hpp"
#include "bot/web/view/report_html.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer::web {
namespace {

// Part of each asset's URL, so that browsers may keep them for ever.
const std::string& assetVersion() {
  static const std::string version = [] {
    std::string all;
    for (const char* name : {"page.css", "charts.css", "costs.css", "page.js", "icon.svg"}) {
      all += webFile(std::string("assets/") + name);
    }
    return sha256(all).substr(0, 12);
  }();
  return version;
}

// The causes that the API gives are not whole sentences.
std::string asSentence(std::string cause) {
  cause.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(cause.front())));
  return cause.ends_with('.') ? cause : cause + ".";
}

}  // namespace

std::vector<Slots> linkSlots(const std::vector<Link>& links) {
  std::vector<Slots> slots;
  for (const Link& link : links) {
    if (link.url.empty()) continue;
    slots.push_back({{"text", link.text}, {"url", link.url}, {"current", link.current}});
  }
  return slots;
}

Html card(std::string_view title, const Html& body, const Html& aside) {
  return fill("card", {{"title", title}, {"body", body}, {"aside", aside}});
}

http::Response respond(const Site& site, const http::IncomingRequest& request, const Page& page) {
  constexpr size_t kMaxTitleBytes = 300;
  std::string title;
  for (const report::Span& span : page.title) title += span.text;
  const Visitor visitor = site.visitor(request);
  const Html html =
      fill("layout", {{"root", site.services.settings.rootPath()},
                      {"assetVersion", assetVersion()},
                      {"version", BENCHWARMER_VERSION},
                      {"title", shorten(title, kMaxTitleBytes)},
                      {"heading", toHtml(page.title)},
                      {"subtitle", toHtml(page.subtitle)},
                      {"trail", linkSlots(page.trail)},
                      {"actions", linkSlots(page.actions)},
                      {"hasTabs", !page.tabs.empty()},
                      {"tabs", linkSlots(page.tabs)},
                      {"visitor", visitor.token != nullptr ? "upload token" : visitor.login},
                      {"offersSignIn", !visitor.isSignedIn() && !page.isOfSignIn},
                      {"body", page.body}});
  const std::string policy = fmt::format(
      "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; base-uri 'none'; "
      "frame-ancestors 'none'; form-action 'self' {}",
      page.formTarget);
  return {.status = page.status,
          .contentType = "text/html; charset=utf-8",
          .body = html.markup,
          .headers = {{"Content-Security-Policy", std::string(trim(policy))},
                      {"Referrer-Policy", "strict-origin-when-cross-origin"}}};
}

http::Response errorPage(const Site& site, const http::IncomingRequest& request, int status,
                         const std::string& cause) {
  const bool missing = status == 404;
  const bool unrouted = cause == http::notFound().cause;
  const Html body =
      fill("error", {{"cause", unrouted ? "There is nothing at this address." : asSentence(cause)},
                     {"mayBePrivate", missing && !site.visitor(request).isSignedIn()},
                     {"withGitHub", site.services.access.offersGitHubSignIn()},
                     {"root", site.services.settings.rootPath()}});
  return respond(
      site, request,
      {.title = {missing ? "Not found" : "That did not work"}, .body = body, .status = status});
}

void addAssetRoutes(const Site& site) {
  site.services.router.get("/-/assets/:file", [](const http::IncomingRequest& request) {
    const std::string& name = request.parameter("file");
    const std::string_view content = webFile("assets/" + name);
    if (content.empty()) return http::notFound();
    const char* type = name.ends_with(".css")  ? "text/css; charset=utf-8"
                       : name.ends_with(".js") ? "text/javascript; charset=utf-8"
                                               : "image/svg+xml";
    return http::Response{.contentType = type,
                          .body = std::string(content),
                          .headers = {{"Cache-Control", "public, max-age=31536000, immutable"}}};
  });
}

}  // namespace benchwarmer::web
