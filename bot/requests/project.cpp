#include "bot/requests/project.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/conversation/replies.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::bot {
namespace {

std::optional<json::Document> findContents(const RepositoryScope& scope,
                                           const std::string& fullName, std::string_view path) {
  return scope.api.find(fmt::format("/repos/{}/contents/{}", fullName, path));
}

bool isLakefile(json::View entry) {
  const std::filesystem::path name = std::filesystem::path(entry["path"].view()).filename();
  return name == "lakefile.lean" || name == "lakefile.toml";
}

bool holdsLakeProject(const RepositoryScope& scope) {
  const std::string fullName = scope.repository.fullName();
  // The usual case, without listing the whole tree.
  if (findContents(scope, fullName, "lean-toolchain")) return true;
  try {
    const json::Document tree = scope.api.get(scope.path(
        "/git/trees/" + percentEncode(scope.repository.defaultBranch, "/") + "?recursive=1"));
    return std::ranges::any_of(tree["tree"].items(), isLakefile) ||
           (tree["truncated"].boolean() && findContents(scope, fullName, kRepositoryConfigFile));
  } catch (const github::Error& error) {
    if (error.status == 404 || error.status == 409) return false;  // It has no commit.
    throw;
  }
}

void layConfigOver(ProjectSettings& project, const RepositoryScope& scope,
                   const std::string& fullName) {
  const std::optional<json::Document> file = findContents(scope, fullName, kRepositoryConfigFile);
  if (!file || !file->root().isObject()) return;
  try {
    // GitHub leaves out the content of a very large file, which must not read as an empty one.
    if ((*file)["size"].numberOr(0) > kMaxRepositoryConfigBytes) {
      throw ConfigError(fmt::format("{} is too large", kRepositoryConfigFile));
    }
    const std::string text = github::decodeBase64((*file)["content"].stringOr());
    // Read back, since the merged settings must themselves be a file within the limits.
    project.config =
        parseRepositoryConfig(formatRepositoryConfig(parseRepositoryConfig(text, project.config)));
  } catch (const ConfigError& error) {
    project.mistake =
        replies::configMistake(fullName, (*file)["html_url"].stringOr(), error.what());
  }
}

}  // namespace

std::optional<ProjectSettings> readProject(const RepositoryScope& scope) {
  if (!holdsLakeProject(scope)) return std::nullopt;
  ProjectSettings project;
  layConfigOver(project, scope, scope.repository.owner + "/" + kOrganisationRepository);
  layConfigOver(project, scope, scope.repository.fullName());
  return project;
}

std::optional<ProjectSettings> surveyRepository(const RepositoryScope& scope) {
  const InstalledRepository& own = scope.repository;
  std::optional<ProjectSettings> project = readProject(scope);
  const bool workflowMatters = project || own.name == kOrganisationRepository;
  RepositorySurvey survey{
      .id = own.id,
      .at = std::max(currentTime(), own.pushedAt),
      .isLeanProject = project.has_value(),
      .enabled = project && project->config.enabled,
      .hasWorkflow = workflowMatters && findContents(scope, own.fullName(), kWorkflowPath)};
  scope.ledger.save(survey);
  return project;
}

bool hasOwnCache(const RepositoryScope& scope, const RepositoryConfig& config) try {
  if (!config.prepare.empty()) return true;
  const auto path =
      (std::filesystem::path(config.project) / "lake-manifest.json").lexically_normal();
  const auto file =
      findContents(scope, scope.repository.fullName(), percentEncode(path.string(), "/"));
  if (!file) return false;
  const json::Document manifest(github::decodeBase64((*file)["content"].stringOr()));
  return manifest["name"].stringOr() == "mathlib";
} catch (const InputError&) {
  return false;  // The job will say what is wrong with the manifest.
}

std::optional<InstalledRepository> possibleSharedHost(Ledger& ledger,
                                                      const InstalledRepository& own) {
  auto shared = ledger.repositoryNamed(own.owner, kOrganisationRepository);
  if (own.isPrivate || !shared || shared->archived) return std::nullopt;
  return shared;
}

std::optional<InstalledRepository> findWorkflowHost(const RepositoryScope& scope) {
  const InstalledRepository& own = scope.repository;
  if (findContents(scope, own.fullName(), kWorkflowPath)) return own;
  auto shared = possibleSharedHost(scope.ledger, own);
  if (!shared || !findContents(scope, shared->fullName(), kWorkflowPath)) return std::nullopt;
  return shared;
}

}  // namespace benchwarmer::bot
