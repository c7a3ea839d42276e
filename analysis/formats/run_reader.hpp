#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "analysis/model/evidence.hpp"

namespace benchwarmer {

// Gives the next bytes of one file, valid until the next call; empty at the end.
using ChunkSource = std::function<std::string_view()>;

// Builds a run from the files of an artifact, which may come in any order. Throws InputError.
class RunReader {
 public:
  virtual ~RunReader() = default;

  // `path` has no leading "./". Files of other formats are left unread.
  virtual void readFile(std::string_view path, const ChunkSource& source) = 0;

  // The normalised artifact, or nothing if no file was of this reader's format.
  virtual std::optional<Artifact> finish() = 0;
};

}  // namespace benchwarmer
