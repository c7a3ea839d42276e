#pragma once

#include <string_view>
#include <vector>

#include "analysis/formats/native_artifact.hpp"
#include "analysis/model/part.hpp"
#include "analysis/support/json.hpp"

// A part or a first look is an archive of two files: its modules in the form of a run, and a note.
namespace benchwarmer {

inline constexpr std::string_view kPartNoteFile = "benchwarmer/note.json";

std::vector<ArtifactFile> toPartFiles(const Part& part);
std::vector<ArtifactFile> toFirstLookFiles(const FirstLook& look);

// Both throw InputError.
Part partFrom(Artifact modules, std::string_view note);
FirstLook firstLookFrom(Run modules, std::string_view note);

void writeProducts(json::Writer& out, const Products& products);
Products readProducts(json::View list);

// Reads "K/N". Throws InputError.
Shard parseShard(std::string_view text);

}  // namespace benchwarmer
