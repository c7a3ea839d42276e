#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace benchwarmer {

struct BrokenArchive {
  std::filesystem::path file;
  std::string cause;
};

struct ArchiveInspection {
  size_t runs = 0;
  std::vector<BrokenArchive> broken;
};

// Reads every note, and checks each archive's size against it. An archive whose size was never
// noted is read through. A server may be running.
ArchiveInspection inspectArchives(const std::filesystem::path& root);

}  // namespace benchwarmer
