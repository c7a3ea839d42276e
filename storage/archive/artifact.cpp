#include "storage/archive/artifact.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <array>
#include <span>

#include "analysis/classic/classic_reader.hpp"
#include "analysis/support/error.hpp"
#include "storage/archive/tar_reader.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxArtifactFileBytes = size_t{256} << 20;

std::string packArchive(const std::vector<ArtifactFile>& files) {
  std::string bytes;
  const std::unique_ptr<archive, int (*)(archive*)> tar(archive_write_new(), archive_write_free);
  const auto require = [&](bool succeeded) {
    if (succeeded) return;
    throw std::runtime_error(fmt::format("cannot pack: {}", archive_error_string(tar.get())));
  };
  const auto append = [](archive*, void* target, const void* data, size_t size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_set_format_gnutar(tar.get());  // Unlike pax, it spells names without a locale.
  archive_write_add_filter_gzip(tar.get());
  archive_write_set_bytes_in_last_block(tar.get(), 1);
  require(archive_write_open(tar.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const ArtifactFile& file : files) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), file.path.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_mtime(entry.get(), currentTime(), 0);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(file.content.size()));
    require(archive_write_header(tar.get(), entry.get()) == ARCHIVE_OK);
    require(archive_write_data(tar.get(), file.content.data(), file.content.size()) >= 0);
  }
  require(archive_write_close(tar.get()) == ARCHIVE_OK);
  return bytes;
}

std::optional<Artifact> readWith(const fs::path& archive,
                                 std::span<const std::unique_ptr<RunReader>> readers) {
  TarReader tar(archive);
  const ChunkSource source = [&] { return tar.nextChunk(); };
  try {
    while (const auto path = tar.nextFile()) {
      for (const auto& reader : readers) reader->readFile(*path, source);
    }
  } catch (const LimitError&) {
    throw;
  } catch (const InputError&) {
    tar.verify();  // Damage on the way makes nonsense of a file, and is the cause to name.
    throw;
  }
  tar.verify();
  for (const auto& reader : readers) {
    if (auto artifact = reader->finish()) return artifact;
  }
  return std::nullopt;
}

}  // namespace

Artifact readArtifact(const fs::path& archive) {
  const std::array readers = {makeNativeReader(), makeClassicReader()};
  if (std::optional<Artifact> artifact = readWith(archive, readers)) return std::move(*artifact);
  throw InputError(
      "the archive holds no results: neither a Benchwarmer run nor bench_results/lakeprof.log");
}

std::optional<Artifact> readRunFile(const fs::path& archive, std::string_view file) {
  const std::array readers = {makeNativeReader(file)};
  return readWith(archive, readers);
}

std::optional<std::string> readArtifactFile(const fs::path& archive, std::string_view path) {
  TarReader tar(archive);
  while (const auto found = tar.nextFile()) {
    if (*found != path && !found->ends_with(fmt::format("/{}", path))) continue;
    std::string content;
    for (std::string_view chunk; !(chunk = tar.nextChunk()).empty();) {
      if (content.append(chunk).size() > kMaxArtifactFileBytes) {
        throw LimitError(fmt::format("{} is over {} MB", path, kMaxArtifactFileBytes >> 20));
      }
    }
    return content;
  }
  return std::nullopt;
}

void writeArtifact(const fs::path& archive, const std::vector<ArtifactFile>& files) {
  writeFile(archive, packArchive(files));
}

}  // namespace benchwarmer
