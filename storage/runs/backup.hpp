#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

namespace benchwarmer {

struct BackupOrder {
  std::filesystem::path destination;  // It must not exist.
  // An earlier backup on the same file system. Archives that it has are linked to and not copied,
  // and the index, which a server can rebuild, is left out.
  std::optional<std::filesystem::path> earlier;
  std::function<bool()> interrupted;  // Asked between files.
};

struct Backup {
  size_t copied = 0;  // Archives, like the next.
  size_t shared = 0;
  std::vector<std::filesystem::path> damaged;  // Databases that had to be left out.
};

// Makes a data directory that holds all that had been acknowledged when the call began. A server
// may be running. If this throws it leaves nothing, and it clears what a killed backup left.
Backup backUp(const std::filesystem::path& dataDirectory, const BackupOrder& order);

}  // namespace benchwarmer
