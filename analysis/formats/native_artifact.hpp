#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analysis/formats/run_reader.hpp"

// The files of our own artifact, as docs/formats.md describes them.
namespace benchwarmer {

struct ArtifactFile {
  std::string path;
  std::string content;
};

// Throws InputError for whatever a reader, and so a server, would refuse.
std::vector<ArtifactFile> toArtifactFiles(const Run& run, const Evidence& evidence = {});
std::unique_ptr<RunReader> makeNativeReader();

// Where an artifact keeps the Firefox profile of a deeply traced module.
std::string profilePathInArtifact(std::string_view module);

}  // namespace benchwarmer
