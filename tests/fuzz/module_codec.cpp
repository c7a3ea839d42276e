#include "storage/runs/module_codec.hpp"

#include <stdexcept>

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  try {
    // The second time, against what the first gave.
    benchwarmer::decodeModule({data, size}, benchwarmer::decodeModule({data, size}));
  } catch (const std::runtime_error&) {
  }
  return 0;
}
