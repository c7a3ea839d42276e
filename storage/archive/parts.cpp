#include "storage/archive/parts.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/formats/part_files.hpp"
#include "analysis/support/error.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

std::pair<Artifact, std::string> readNoted(const fs::path& archive, std::string_view file,
                                           std::string_view expected) {
  std::optional<Artifact> modules = readRunFile(archive, file);
  std::optional<std::string> note = readArtifactFile(archive, kPartNoteFile);
  if (!modules || !note) throw InputError(fmt::format("the archive does not hold {}", expected));
  return {std::move(*modules), std::move(*note)};
}

}  // namespace

Part readPart(const fs::path& archive) {
  auto [modules, note] = readNoted(archive, kPartFile, "a part, as `run --shard` writes");
  return partFrom(std::move(modules), note);
}

FirstLook readFirstLook(const fs::path& archive) {
  auto [modules, note] = readNoted(archive, kFirstLookFile, "a first look");
  return firstLookFrom(std::move(modules.run), note);
}

std::optional<Run> readOwnBase(const fs::path& archive) {
  std::optional<Artifact> base = readRunFile(archive, kOwnBaseFile);
  if (!base) return std::nullopt;
  return std::move(base->run);
}

void writeMerged(const fs::path& archive, const Merge& merge, const std::vector<fs::path>& parts) {
  // Parts are untrusted, and each profile costs a pass over one of them.
  constexpr size_t kMostProfiles = 100;
  constexpr size_t kMostProfileBytes = size_t{256} << 20;
  const Artifact& whole = merge.whole.value();
  std::vector<ArtifactFile> files = toArtifactFiles(whole.run, whole.evidence);
  size_t tried = 0;
  size_t bytes = 0;
  for (const auto& [module, part] : merge.profileSources) {
    if (++tried > kMostProfiles || bytes > kMostProfileBytes) break;
    const std::string path = profilePathInArtifact(module);
    if (std::optional<std::string> profile = readArtifactFile(parts.at(part), path)) {
      bytes += profile->size();
      files.push_back({path, std::move(*profile)});
    }
  }
  writeArtifact(archive, files);
}

}  // namespace benchwarmer
