#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string_view>
#include <vector>

#include "storage/inflate/inflater.hpp"

namespace benchwarmer {

inline constexpr int64_t kMaxExpandedBytes = int64_t{32} << 30;
inline constexpr int64_t kMaxCompressionRatio = 500;  // Judged from kRatioAppliesFromBytes on.
inline constexpr int64_t kRatioAppliesFromBytes = int64_t{256} << 20;

// Streams a gzip file of one or more members, which zeros may follow.
class GzipReader {
 public:
  explicit GzipReader(const std::filesystem::path& file);

  // The next bytes, valid until the next call. Empty at the end, by when every checksum has been
  // verified. Throws InputError.
  std::string_view next();

 private:
  void topUpInput();
  bool beginMember();

  std::ifstream file_;
  Inflater inflater_;
  std::vector<char> inputBuffer_;
  std::vector<char> outputBuffer_;
  std::string_view input_;
  bool inMember_ = false;
  int64_t compressedBytes_ = 0;
  int64_t expandedBytes_ = 0;
};

}  // namespace benchwarmer
