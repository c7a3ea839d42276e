#include "bot/web/pages/readiness.hpp"

#include <string>
#include <vector>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/view/report_html.hpp"
#include "bot/web/view/table.hpp"

namespace benchwarmer::web {
namespace {

Html describeReadiness(const Readiness& readiness) {
  using enum Readiness::State;
  return fill("readiness_state", {{"unchecked", readiness.state == unchecked},
                                  {"ready", readiness.state == ready},
                                  {"noWorkflow", readiness.state == noWorkflow},
                                  {"notLean", readiness.state == notLean},
                                  {"disabled", readiness.state == disabled},
                                  {"archived", readiness.state == archived},
                                  {"notAllowed", readiness.state == notAllowed},
                                  {"addWorkflow", readiness.addWorkflowUrl},
                                  {"owner", readiness.owner}});
}

// The App never lists the repositories of an owner that it ignores, but GitHub names them to their
// own people. Anyone can install a public App, so other visitors are told nothing.
std::vector<std::string> ignoredNames(const Site& site, const http::IncomingRequest& request,
                                      const std::string& owner) {
  if (site.visitor(request).isAdmin()) return {owner + "/*"};
  std::vector<std::string> names = site.visitorsRepositories(request);
  const std::string prefix = toLower(owner) + "/";
  std::erase_if(names, [&](const std::string& name) { return !toLower(name).starts_with(prefix); });
  return names;
}

using ReadinessRows = std::vector<std::vector<TableCell>>;

Html tableOfReadiness(const ReadinessRows& rows) {
  return rows.empty() ? Html() : drawTable({{"Repository"}, {"State"}}, rows);
}

}  // namespace

Html readinessCards(const Site& site, const http::IncomingRequest& request) {
  constexpr size_t kMostOthersUnfolded = 10;
  ReadinessRows projects;
  ReadinessRows others;
  for (const Readiness& readiness : site.services.listReadiness()) {
    const auto add = [&](const std::string& name, const std::string& url) {
      (readiness.state == Readiness::State::notLean ? others : projects)
          .push_back(
              {{toHtml(report::Text{report::link(name, url)})}, {describeReadiness(readiness)}});
    };
    if (readiness.state == Readiness::State::notAllowed) {
      for (const std::string& name : ignoredNames(site, request, readiness.owner)) add(name, "");
      continue;
    }
    const auto repository = site.services.store.findRepository(readiness.repositoryId);
    if (repository && site.services.access.mayRead(request, *repository)) {
      add(repository->fullName(), RepositoryUrls(site, *repository).home());
    }
  }
  if (projects.empty() && others.empty()) return {};
  return fill("readiness", {{"projects", tableOfReadiness(projects)},
                            {"others", tableOfReadiness(others)},
                            {"count", report::formatCount(static_cast<double>(others.size()))},
                            {"unfolded", others.size() <= kMostOthersUnfolded}});
}

Html readinessNote(const Site& site, const Repository& repository) {
  if (!repository.installed) {
    return repository.visibility == Visibility::unknown ? fill("unpublished", {}) : Html();
  }
  for (const Readiness& readiness : site.services.listReadiness()) {
    const bool needsAWord = readiness.state != Readiness::State::ready &&
                            readiness.state != Readiness::State::unchecked;
    if (readiness.repositoryId == repository.githubId && needsAWord) {
      return fill("note", {{"text", describeReadiness(readiness)}});
    }
  }
  return {};
}

}  // namespace benchwarmer::web
