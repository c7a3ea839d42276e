#include "tests/fake_github/api.hpp"

namespace benchwarmer::fake {
namespace {

Response listCommits(Exchange& exchange) {
  const World& world = exchange.world;
  if (exchange.repository->branches.empty()) throw Refusal(409, "Git Repository is empty.");
  const std::string tip = world.resolve(*exchange.repository, exchange.parameter("sha"));
  if (tip.empty()) throw Refusal();
  const std::vector<std::string> oldestFirst = world.commitsBetween("", tip);
  return exchange.page(oldestFirst.size(), [&](size_t index) {
    const Commit& commit = world.commits.at(oldestFirst[oldestFirst.size() - 1 - index]);
    return Json(commitJson(world, *exchange.repository, commit));
  });
}

}  // namespace

std::vector<Route> historyRoutes() {
  return {{"GET", "@/commits", "contents:read", listCommits}};
}

}  // namespace benchwarmer::fake
