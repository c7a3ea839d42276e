#include "storage/archive/tar_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

TarReader::TarReader(const std::filesystem::path& file)
    : gzip_(file), tar_(archive_read_new(), archive_read_free) {
  const auto supply = [](archive*, void* context, const void** bytes) -> la_ssize_t {
    auto& self = *static_cast<TarReader*>(context);
    try {
      const std::string_view chunk = self.gzip_.next();
      *bytes = chunk.data();
      return static_cast<la_ssize_t>(chunk.size());
    } catch (...) {
      self.gzipFailure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  archive_read_support_format_tar(tar_.get());
  check(archive_read_open(tar_.get(), this, nullptr, supply, nullptr));
}

void TarReader::check(int code) {
  if (gzipFailure_) std::rethrow_exception(gzipFailure_);
  // A warning is a name that the locale cannot spell; its bytes are right all the same.
  if (code == ARCHIVE_OK || code == ARCHIVE_EOF || code == ARCHIVE_WARN) return;
  verify();
  const char* cause = archive_error_string(tar_.get());
  throw InputError(fmt::format("the gzip file holds no whole tar archive: {}",
                               cause != nullptr ? cause : "it is truncated"));
}

std::optional<std::string> TarReader::nextFile() {
  for (;;) {
    archive_entry* entry = nullptr;
    const int code = archive_read_next_header(tar_.get(), &entry);
    check(code);
    if (code == ARCHIVE_EOF) return std::nullopt;
    if (++entries_ > kMaxArchiveEntries) {
      throw LimitError(fmt::format("the archive has over {} entries", kMaxArchiveEntries));
    }
    const char* name = archive_entry_pathname(entry);
    if (name == nullptr || archive_entry_filetype(entry) != AE_IFREG) continue;
    std::string_view path = name;
    while (consumePrefix(path, "./")) {
    }
    if (!path.substr(path.rfind('/') + 1).starts_with("._")) return std::string(path);
  }
}

std::string_view TarReader::nextChunk() {
  const void* bytes = nullptr;
  size_t size = 0;
  la_int64_t offset = 0;
  while (size == 0) {
    const int code = archive_read_data_block(tar_.get(), &bytes, &size, &offset);
    check(code);
    if (code == ARCHIVE_EOF) return {};
  }
  return {static_cast<const char*>(bytes), size};
}

void TarReader::verify() {
  if (gzipFailure_) std::rethrow_exception(gzipFailure_);
  while (!gzip_.next().empty()) {
  }
}

}  // namespace benchwarmer
