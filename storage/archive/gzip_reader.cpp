#include "storage/archive/gzip_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "analysis/support/error.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kGzipBufferBytes = 256 << 10;
constexpr std::string_view kGzipMagic = "\x1f\x8b";

void checkExpansion(int64_t compressed, int64_t expanded) {
  if (expanded > kMaxExpandedBytes) {
    throw LimitError(fmt::format("the archive expands to over {} GB", kMaxExpandedBytes >> 30));
  }
  if (expanded > kRatioAppliesFromBytes && expanded > compressed * kMaxCompressionRatio) {
    throw LimitError(
        fmt::format("the archive expands to over {} times its size", kMaxCompressionRatio));
  }
}

}  // namespace

GzipReader::GzipReader(const std::filesystem::path& file)
    : file_(file, std::ios::binary),
      inputBuffer_(kGzipBufferBytes),
      outputBuffer_(kGzipBufferBytes),
      input_(inputBuffer_.data(), inputBuffer_.data()) {
  if (!file_) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + file.string());
  }
  topUpInput();
  if (input_.empty()) throw InputError("the archive is empty");
  if (!input_.starts_with(kGzipMagic)) throw InputError("the archive is not a gzip file");
}

// Reads well ahead, because ISA-L mishandles a header that is split between two calls.
void GzipReader::topUpInput() {
  if (input_.size() > kGzipBufferBytes / 8 || file_.eof()) return;
  std::memmove(inputBuffer_.data(), input_.data(), input_.size());
  file_.read(inputBuffer_.data() + input_.size(),
             static_cast<std::streamsize>(kGzipBufferBytes - input_.size()));
  if (file_.bad()) {
    throw std::system_error(errno, std::generic_category(), "cannot read the archive");
  }
  compressedBytes_ += file_.gcount();
  input_ = {inputBuffer_.data(), input_.size() + file_.gcount()};
}

bool GzipReader::beginMember() {
  for (; input_.starts_with('\0'); topUpInput()) {
    input_.remove_prefix(std::min(input_.find_first_not_of('\0'), input_.size()));
  }
  if (input_.empty()) return false;
  if (!input_.starts_with(kGzipMagic)) throw InputError("the gzip data is followed by other data");
  inflater_.reset();
  return inMember_ = true;
}

std::string_view GzipReader::next() {
  std::span<char> space = outputBuffer_;
  while (space.size() == outputBuffer_.size()) {
    topUpInput();
    if (!inMember_ && !beginMember()) return {};
    const size_t offered = input_.size();
    switch (inflater_.inflate(input_, space)) {
      case Inflater::Status::damaged:
        throw InputError("the gzip data is corrupt");
      case Inflater::Status::wrongChecksum:
        throw InputError("the gzip data is corrupt: its CRC checksum is wrong");
      case Inflater::Status::finished:
        inMember_ = false;
        break;
      case Inflater::Status::unfinished:
        if (input_.size() == offered && space.size() == outputBuffer_.size()) {
          throw InputError("the archive is truncated");
        }
    }
  }
  const size_t produced = outputBuffer_.size() - space.size();
  expandedBytes_ += static_cast<int64_t>(produced);
  checkExpansion(compressedBytes_, expandedBytes_);
  return {outputBuffer_.data(), produced};
}

}  // namespace benchwarmer
