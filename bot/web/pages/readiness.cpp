#include "bot/web/pages/readiness.hpp"

#include <string>
#include <vector>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

report::Text describeReadiness(const Readiness& readiness) {
  using report::code;
  using report::strong;
  switch (readiness.state) {
    case Readiness::State::ready:
      return {strong("Ready."), " Comment ", code("!bench"),
              " on a pull request, or push to the default branch."};
    case Readiness::State::noWorkflow:
      return {strong("Missing its workflow."), " ",
              report::link("Add the workflow", readiness.addWorkflowUrl)};
    case Readiness::State::notLean:
      return {strong("Not a Lean project."), " Its default branch has no lakefile."};
    case Readiness::State::disabled:
      return {strong("Switched off"), " in ", code("benchwarmer.toml"), "."};
    case Readiness::State::archived:
      return {strong("Archived"), " on GitHub."};
    case Readiness::State::notAllowed:
      return {strong("Not allowed."),
              " Whoever runs this server can add ",
              code(readiness.owner),
              " to ",
              code("BENCHWARMER_ALLOWED_OWNERS"),
              "."};
    case Readiness::State::unchecked:
      break;
  }
  return {"Not checked yet. Reload this page in a moment."};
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

Html tableOfReadiness(const report::Table& table) {
  return table.rows.empty() ? Html() : toHtml(report::Block(table));
}

}  // namespace

Html readinessCards(const Site& site, const http::IncomingRequest& request) {
  report::Table projects{.columns = {{"Repository"}, {"State"}}};
  report::Table others = projects;
  for (const Readiness& readiness : site.services.listReadiness()) {
    if (readiness.state == Readiness::State::notAllowed) {
      for (const std::string& name : ignoredNames(site, request, readiness.owner)) {
        projects.rows.push_back({{name}, describeReadiness(readiness)});
      }
      continue;
    }
    const auto repository = site.services.store.findRepository(readiness.repositoryId);
    if (!repository || !site.services.access.mayRead(request, *repository)) continue;
    (readiness.state == Readiness::State::notLean ? others : projects)
        .rows.push_back(
            {{report::link(repository->fullName(), RepositoryUrls(site, *repository).home())},
             describeReadiness(readiness)});
  }
  if (projects.rows.empty() && others.rows.empty()) return {};
  constexpr size_t kMostOthersUnfolded = 10;
  return fill("readiness", {{"projects", tableOfReadiness(projects)},
                            {"others", tableOfReadiness(others)},
                            {"count", report::formatCount(static_cast<double>(others.rows.size()))},
                            {"unfolded", others.rows.size() <= kMostOthersUnfolded}});
}

Html readinessNote(const Site& site, const Repository& repository) {
  report::Text text;
  if (!repository.installed && repository.visibility == Visibility::unknown) {
    text = {"Only those who sign in can see these pages. To publish them, upload a commit of the "
"default branch with ",
            report::code("BENCH_VISIBILITY=public"), "."};
  }
  for (const Readiness& readiness : site.services.listReadiness()) {
    const bool isSettled = readiness.state == Readiness::State::ready ||
                           readiness.state == Readiness::State::unchecked;
    if (repository.installed && readiness.repositoryId == repository.githubId && !isSettled) {
      text = describeReadiness(readiness);
    }
  }
  return text.empty() ? Html() : fill("note", {{"text", toHtml(text)}});
}

}  // namespace benchwarmer::web
