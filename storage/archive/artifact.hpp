#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "analysis/formats/native_artifact.hpp"
#include "analysis/model/evidence.hpp"

// Artifacts are tar.gz files, ours or classic's. They are streamed, never unpacked.
namespace benchwarmer {

// Throws InputError if the archive is damaged, past a limit or without results.
Artifact readArtifact(const std::filesystem::path& archive);

// The same for one of the other files that have a run's form. Nothing if the archive lacks it.
std::optional<Artifact> readRunFile(const std::filesystem::path& archive, std::string_view file);

// The first file that has this path, in whatever folder.
std::optional<std::string> readArtifactFile(const std::filesystem::path& archive,
                                            std::string_view path);

void writeArtifact(const std::filesystem::path& archive, const std::vector<ArtifactFile>& files);

}  // namespace benchwarmer
