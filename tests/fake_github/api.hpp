#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "analysis/support/json.hpp"
#include "tests/fake_github/world.hpp"

namespace benchwarmer::fake {

// Thrown by a handler to answer with an error.
struct Refusal : std::runtime_error {
  explicit Refusal(int code = 404, const std::string& message = "Not Found")
      : std::runtime_error(message), status(code) {}
  int status;
};

// A request on its way through a handler.
struct Exchange {
  std::string parameter(const std::string& name) const { return lookUp(query, name); }
  // The first wildcard, as a number.
  int64_t number() const;
  bool accepts(std::string_view mediaType) const;

  // One page of `count` items, with a Link header. With a `wrapper`, the list is that field of an
  // object that also has total_count.
  Response page(size_t count, const std::function<Json(size_t)>& item,
                const std::string& wrapper = "", const std::string& pageParameter = "page") const;

  // Pages those of `items` that `keep` accepts.
  template <typename Items, typename Keep, typename Show>
  Response pageOf(const Items& items, Keep keep, Show show, const std::string& wrapper = "") const {
    std::vector<const typename Items::value_type*> kept;
    for (const auto& item : items) {
      if (keep(item)) kept.push_back(&item);
    }
    return page(
        kept.size(), [&](size_t index) { return Json(show(world, *kept[index])); }, wrapper);
  }

  // The item of this repository whose id is number().
  template <typename Item>
  Item& byId(std::vector<Item>& items) const {
    for (Item& item : items) {
      if (item.id == number() && item.repositoryId == repository->id) return item;
    }
    throw Refusal();
  }

  World& world;
  const Request& request;
  std::string path;
  Strings query;
  Token token;
  Repository* repository = nullptr;
  std::vector<std::string> wildcards;
  json::View body;
};

struct Route {
  std::string_view method;
  // `*` is one segment and `**` the rest. A leading `@` stands for /repos/OWNER/NAME.
  std::string_view pattern;
  // "anyone", "app", "installation", "user", or permissions such as "issues|pull_requests:write".
  std::string_view needs;
  Response (*handle)(Exchange&);
};

Response reply(const Json& body, int status = 200);
// "none" if they cannot see the repository.
std::string roleOf(const Repository& repository, const std::string& login);
bool covers(const World& world, const Token& token, const Repository& repository);

const Issue& pullInPath(const Exchange& exchange);
// The `body` of a comment, an issue or a review, if GitHub would take it.
std::string checkedBody(json::View post);

std::vector<Route> appRoutes();
std::vector<Route> codeRoutes();
std::vector<Route> historyRoutes();
std::vector<Route> issueRoutes();
std::vector<Route> reviewRoutes();
std::vector<Route> actionsRoutes();
std::vector<Route> webRoutes();

// Takes the world's lock.
Response answer(World& world, const Request& request);

}  // namespace benchwarmer::fake
