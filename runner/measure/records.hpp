#pragma once

#include <optional>
#include <string>

#include "analysis/model/part.hpp"
#include "runner/project/workspace.hpp"

// A module's measurements lie beside its .olean file. The wrapper writes a draft; it becomes a
// record when it is tied to Lake's hash of the module's inputs, and is valid while that hash stays.
namespace benchwarmer {

struct Record {
  Module module;
  // As the measured pass wrote them. The profiler changes a few bytes of many .olean files, so the
  // files of a plain build would not do to tell whether another measured pass came out the same.
  Products products;
};

// The same whatever the line ends, as Lake's own hash is.
std::string hashSource(std::string_view source);

// The wrapper's last act: a module that was built again only to measure it gets its former files.
void writeDraft(const fs::path& olean, const Record& record);

// Before a build: makes records of the drafts that an interrupted one left, where they still hold.
void settleDrafts(const Workspace& workspace);

// After it: the module as just measured, or else as carried over. Nothing if it has no record.
std::optional<Record> collectRecord(const Workspace& workspace, const std::string& moduleName);

// That of the products that are there, even if the source has changed since.
std::optional<Record> carriedRecord(const Workspace& workspace, const std::string& moduleName);

bool hasDraft(const fs::path& olean);

// Whether the project's source of the module is the one that was measured.
bool fitsSource(const Module& module, const Project& project);

// Gives `target` a copy of the build of `source`, if that has more records that fit its sources.
// What the target built without measuring is the user's own work, and is never replaced.
void adoptBuildProducts(const Project& source, const Project& target);

// Gives a checkout of ours a copy of the build of `source`, in place of any that it has.
void replaceBuildProducts(const Project& source, const Project& target);

// Gives a `target` that has no build a copy of that of `source`, measured or not.
void seedBuildProducts(const Project& source, const Project& target);

}  // namespace benchwarmer
