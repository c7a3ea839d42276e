#include "storage/system/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "storage/system/open_file.hpp"

namespace benchwarmer {
namespace {

[[noreturn]] void throwFileError(std::string_view action, const fs::path& path) {
  throw std::system_error(errno, std::generic_category(),
                          "cannot " + std::string(action) + " " + path.string());
}

void replaceFile(const fs::path& path, std::string_view content, unsigned mode, bool durable) {
  const fs::path folder = fs::absolute(path).parent_path();
  fs::create_directories(folder);
  std::string draft = folder / ".draft-XXXXXX";
  const OpenFile file{mkostemp(draft.data(), O_CLOEXEC)};
  if (file.descriptor < 0) throwFileError("write", path);
  ssize_t written = 0;
  while (!content.empty() &&
         (written = write(file.descriptor, content.data(), content.size())) >= 0) {
    content.remove_prefix(written);
  }
  if (written < 0 || fchmod(file.descriptor, mode) != 0 ||
      (durable && fsync(file.descriptor) != 0) || rename(draft.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    unlink(draft.c_str());
    errno = cause;
    throwFileError("write", path);
  }
  if (durable) syncToDisk(folder);
}

}  // namespace

std::string readFile(const fs::path& path) {
  const OpenFile file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0) throwFileError("read", path);
  std::string content;
  std::array<char, 65536> buffer;
  for (ssize_t size = 0; (size = read(file.descriptor, buffer.data(), buffer.size())) != 0;) {
    if (size < 0) throwFileError("read", path);
    content.append(buffer.data(), size);
  }
  return content;
}

void writeFile(const fs::path& path, std::string_view content) {
  replaceFile(path, content, 0644, false);
}

void writeFileDurably(const fs::path& path, std::string_view content, unsigned mode) {
  replaceFile(path, content, mode, true);
}

void syncToDisk(const fs::path& path) {
  const OpenFile file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0 || fsync(file.descriptor) != 0) throwFileError("sync", path);
}

TemporaryDirectory::TemporaryDirectory(const fs::path& parent, std::string_view prefix) {
  fs::create_directories(parent);
  std::string name = parent / (std::string(prefix) + "XXXXXX");
  if (mkdtemp(name.data()) == nullptr) throwFileError("make a folder in", parent);
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::vector<fs::path> filesBelow(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) return files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  return files;
}

}  // namespace benchwarmer
