#pragma once

#include <optional>
#include <string>

#include "analysis/model/run.hpp"
#include "runner/project/workspace.hpp"

// A module's measurements lie beside its .olean file. The wrapper writes a draft; it becomes a
// record when it is tied to Lake's hash of the module's inputs, and is valid while that hash stays.
namespace benchwarmer {

// The same whatever the line ends, as Lake's own hash is.
std::string hashSource(std::string_view source);

void writeDraft(const fs::path& olean, const Module& module);

// Before a build: leaves only modules that have a valid record, so that Lake builds all others.
void dropUnmeasuredProducts(const Workspace& workspace);

// After it: the module as just measured, or else as carried over. Nothing if it has no record.
std::optional<Module> collectRecord(const Workspace& workspace, const std::string& moduleName);

// Gives `target` a copy of the build products of `source`, if they are nearer to its own sources.
void adoptBuildProducts(const Project& source, const Project& target);

}  // namespace benchwarmer
