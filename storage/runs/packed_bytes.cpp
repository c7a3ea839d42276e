#include "storage/runs/packed_bytes.hpp"

#include <zlib.h>

#include <boost/endian/conversion.hpp>
#include <new>

namespace benchwarmer {
namespace {

constexpr size_t kPackedSizeBytes = 4;
// Most modules are smaller, and compressing thousands of them would double an upload's time.
constexpr size_t kCompressFromBytes = 16 << 10;
constexpr size_t kBestDeflateRatio = 1032;

}  // namespace

std::string packBytes(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(kPackedSizeBytes + size, '\0');
  auto* target = reinterpret_cast<Bytef*>(packed.data());
  boost::endian::store_little_u32(target, static_cast<uint32_t>(bytes.size()));
  if (compress2(target + kPackedSizeBytes, &size, reinterpret_cast<const Bytef*>(bytes.data()),
                bytes.size(),
                bytes.size() < kCompressFromBytes ? Z_NO_COMPRESSION : Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(kPackedSizeBytes + size);
  return packed;
}

std::string unpackBytes(std::string_view packed, Database& index) {
  const auto* source = reinterpret_cast<const Bytef*>(packed.data());
  uLongf size = packed.size() > kPackedSizeBytes ? boost::endian::load_little_u32(source) : 0;
  if (size == 0 || size > packed.size() * kBestDeflateRatio) index.throwDamaged("a wrong size");
  std::string bytes(size, '\0');
  const int result = uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size,
                                source + kPackedSizeBytes, packed.size() - kPackedSizeBytes);
  if (result == Z_MEM_ERROR) throw std::bad_alloc();
  if (result != Z_OK || size != bytes.size()) index.throwDamaged("a wrong checksum");
  return bytes;
}

}  // namespace benchwarmer
