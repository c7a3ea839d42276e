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

// Each is a file of the same form. Only the first holds a commit's own run.
inline constexpr std::string_view kRunFile = "benchwarmer/run.jsonl";
inline constexpr std::string_view kOwnBaseFile = "benchwarmer/base.jsonl";
inline constexpr std::string_view kPartFile = "benchwarmer/part.jsonl";
inline constexpr std::string_view kFirstLookFile = "benchwarmer/first-look.jsonl";

// Throws InputError for whatever a reader, and so a server, would refuse.
std::vector<ArtifactFile> toArtifactFiles(const Run& run, const Evidence& evidence = {},
                                          std::string_view file = kRunFile);
std::unique_ptr<RunReader> makeNativeReader(std::string_view file = kRunFile);

// Where an artifact keeps the Firefox profile of a deeply traced module.
std::string profilePathInArtifact(std::string_view module);

}  // namespace benchwarmer
