#pragma once

#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "storage/archive/gzip_reader.hpp"

struct archive;

namespace benchwarmer {

inline constexpr int kMaxArchiveEntries = 200'000;

// Streams the regular files of a tar.gz. Throws InputError.
class TarReader {
 public:
  explicit TarReader(const std::filesystem::path& file);

  // Its path, without any leading "./". The `._` files of macOS are passed over.
  std::optional<std::string> nextFile();

  // The next bytes of the current file, valid until the next call; empty at its end.
  std::string_view nextChunk();

  // Reads to the end, to check the checksum.
  void verify();

 private:
  void check(int code);

  GzipReader gzip_;
  std::exception_ptr gzipFailure_;  // It may not be thrown through libarchive.
  std::unique_ptr<archive, int (*)(archive*)> tar_;
  int entries_ = 0;
};

}  // namespace benchwarmer
