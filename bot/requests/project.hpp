#pragma once

#include <optional>
#include <string>

#include "bot/state/bot_state.hpp"
#include "bot/state/workflow_file.hpp"
#include "config/repository_config.hpp"

namespace benchwarmer::bot {

// A Lean project's settings: its default branch's, over those of its owner's .github repository.
struct ProjectSettings {
  RepositoryConfig config;
  std::string mistake;  // What is wrong with either file, in markdown; empty if nothing is.
};

// Nothing if the default branch holds no Lake project.
std::optional<ProjectSettings> readProject(const RepositoryScope& scope);

// The same, and notes in the ledger what the default branch holds.
std::optional<ProjectSettings> surveyRepository(const RepositoryScope& scope);

// Whether a job may be able to fetch the project's own products rather than build them: from
// Mathlib's cache if it is Mathlib, or by a `prepare` step.
bool hasOwnCache(const RepositoryScope& scope, const RepositoryConfig& config);

// The owner's .github repository, if a workflow there would serve this one.
std::optional<InstalledRepository> possibleSharedHost(Ledger& ledger,
                                                      const InstalledRepository& own);

// The repository whose workflow measures this one: itself, or else its owner's .github.
std::optional<InstalledRepository> findWorkflowHost(const RepositoryScope& scope);

}  // namespace benchwarmer::bot
