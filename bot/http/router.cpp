#include "bot/http/router.hpp"

#include <pistache/router.h>

#include <deque>

#include "analysis/support/text.hpp"

namespace benchwarmer::http {
namespace {

using Segments = std::vector<std::string_view>;

Segments segmentsOf(std::string_view path) {
  Segments segments = split(path, '/');
  std::erase(segments, "");
  return segments;
}

// Pistache's form of a path. Every parameter gets one name, so that routes share their branches.
std::string treePath(const Segments& segments) {
  std::string path;
  for (const std::string_view segment : segments) {
    path.append(path.empty() ? "" : "/").append(segment.starts_with(':') ? ":part" : segment);
  }
  return path;
}

bool isReserved(const Segments& segments) {
  return !segments.empty() && segments.front() == "-";
}

Route fixedAnswer(std::string name, const Response& response, std::string corsOrigin = "") {
  return {.pattern = std::move(name),
          .handler = [response](const IncomingRequest&) { return response; },
          .streamsBody = true,
          .corsOrigin = std::move(corsOrigin)};
}

struct RouteEntry {
  Route route;
  Route preflight;
  std::string path;  // The tree points into it.
};

// Pistache's tree holds handlers. This one is never called: it only leads back to our route.
struct RouteLeaf {
  const RouteEntry* entry;
  Pistache::Rest::Route::Result operator()(const Pistache::Rest::Request&,
                                           const Pistache::Http::ResponseWriter&) const {
    return Pistache::Rest::Route::Result::Failure;
  }
};

}  // namespace

struct Router::State {
  const RouteEntry* find(const std::string& method, const Segments& segments) const {
    const auto tree = trees.find({method, isReserved(segments)});
    if (tree == trees.end()) return nullptr;
    const auto found = std::get<0>(tree->second.findRoute(treePath(segments)));
    return found ? found->handler_.target<RouteLeaf>()->entry : nullptr;
  }

  std::deque<RouteEntry> entries;
  std::map<std::pair<std::string, bool>, Pistache::Rest::SegmentTreeNode> trees;
  Route missing = fixedAnswer("(no route)", notFound());
  Route wrongMethod = fixedAnswer("(wrong method)", errorResponse(405, "method not allowed"));
};

Router::Router() : state_(std::make_unique<State>()) {}

Router::~Router() = default;

void Router::add(Route route) {
  const Response permission{.status = 204,
                            .headers = {{"Access-Control-Allow-Methods", "GET, HEAD"},
                                        {"Access-Control-Allow-Headers", "*"},
                                        {"Access-Control-Max-Age", "86400"}}};
  RouteEntry& entry = state_->entries.emplace_back();
  entry.route = std::move(route);
  entry.preflight = fixedAnswer("(preflight)", permission, entry.route.corsOrigin);
  const Segments segments = segmentsOf(entry.route.pattern);
  entry.path = treePath(segments);
  state_->trees[{entry.route.method, isReserved(segments)}].addRoute(entry.path, RouteLeaf{&entry},
                                                                     nullptr);
}

void Router::get(std::string pattern, Handler handler) {
  add({"GET", std::move(pattern), std::move(handler)});
}

void Router::post(std::string pattern, Handler handler) {
  add({"POST", std::move(pattern), std::move(handler)});
}

const Route& Router::match(IncomingRequest& request) const {
  const std::string_view target = request.target;
  const std::string_view path = target.substr(0, target.find('?'));
  if (path.size() < target.size()) request.queries = parseForm(target.substr(path.size() + 1));
  const Segments segments = segmentsOf(path);

  if (const auto* entry =
          state_->find(request.method == "HEAD" ? "GET" : request.method, segments)) {
    const Segments pattern = segmentsOf(entry->route.pattern);
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (!pattern[i].starts_with(':')) continue;
      request.parameters.emplace(pattern[i].substr(1), percentDecode(segments.at(i)));
    }
    return entry->route;
  }
  const RouteEntry* readable = state_->find("GET", segments);
  if (readable != nullptr && request.method == "OPTIONS") return readable->preflight;
  const bool otherMethod =
      request.method != "GET" && request.method != "HEAD" && readable != nullptr;
  return otherMethod ? state_->wrongMethod : state_->missing;
}

Response Router::suitedTo(const IncomingRequest& request, Response response) const {
  const bool isBrowser = request.header("accept").starts_with("text/html");
  if (response.cause.empty() || !isBrowser || !errorPage) return response;
  return errorPage(request, response.status, response.cause);
}

}  // namespace benchwarmer::http
