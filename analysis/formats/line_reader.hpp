#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/formats/run_reader.hpp"

namespace benchwarmer {

inline constexpr size_t kMaxLineBytes = size_t{16} << 20;

// Splits a stream into lines, copying only those that straddle two chunks.
class LineReader {
 public:
  // `source` must outlive the reader.
  explicit LineReader(const ChunkSource& source) : source_(source) {}

  // The next line without its LF or CRLF, valid until the next call. Throws LimitError.
  std::optional<std::string_view> next();

 private:
  const ChunkSource& source_;
  std::string_view chunk_;
  std::string straddling_;
};

}  // namespace benchwarmer
