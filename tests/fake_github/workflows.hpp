#pragma once

#include <string>

#include "tests/fake_github/world.hpp"

// GitHub Actions, as far as the shipped workflows use it. What it does not know is an error.
namespace benchwarmer::fake {

inline constexpr const char* kJobLogin = "github-actions[bot]";

// These need the world's lock held.
bool hasWorkflow(const World& world, const Repository& repository, const std::string& file);
// Throws InputError for inputs that the workflow does not take.
WorkflowRun& dispatchWorkflow(World& world, const Repository& repository, const std::string& file,
                              const std::string& branch, const Strings& inputs);
// Queues the default branch's workflows that listen for `event`, if the world runs workflows.
void triggerWorkflows(World& world, const Repository& repository, const std::string& event,
                      const std::string& payload);

// Runs them one at a time, until the world stops.
void runQueuedWorkflows(World& world);

}  // namespace benchwarmer::fake
