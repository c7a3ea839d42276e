#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// Failures throw std::system_error with the path in the message.
namespace benchwarmer {

namespace fs = std::filesystem;

// Large writes go to disk this much at a time: a longer flush would hold up the commits of
// webhooks.
constexpr size_t kBytesPerFlush = 1 << 20;

std::string readFile(const fs::path& path);

// Makes missing folders. Readers see the old content or the new, never a part.
void writeFile(const fs::path& path, std::string_view content);

// The same, and it survives a power cut.
void writeFileDurably(const fs::path& path, std::string_view content, unsigned mode = 0644);

// Makes a file's content, or a folder's list of names, survive a power cut.
void syncToDisk(const fs::path& path);

// At any depth. A folder that does not exist has none.
std::vector<fs::path> filesBelow(const fs::path& folder, std::string_view extension);

// A new, private folder that is removed with all it holds.
class TemporaryDirectory {
 public:
  explicit TemporaryDirectory(const fs::path& parent = fs::temp_directory_path(),
                              std::string_view prefix = "benchwarmer-");
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace benchwarmer
