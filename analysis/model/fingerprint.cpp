#include "analysis/model/fingerprint.hpp"

#include <boost/crc.hpp>

namespace benchwarmer {

Fingerprint fingerprintOf(std::string_view bytes) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~uint64_t{0}> checksum;
  checksum.process_bytes(bytes.data(), bytes.size());
  return static_cast<Fingerprint>(checksum.checksum() >> 16 | 1);
}

}  // namespace benchwarmer
