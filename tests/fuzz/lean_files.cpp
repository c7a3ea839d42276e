// Gives the input to each reader of what Lean reads and prints.
#include <functional>

#include "analysis/lean/messages.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/error.hpp"

using namespace benchwarmer;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::string_view input(data, size);
  std::string copy(input);
  const std::vector<std::function<void()>> readers = {
      [&] { lean::readHeader(input); }, [&] { lean::readLimits(input, kDefaultMaxHeartbeats); },

      [&] { lean::readErrors(input, "A.lean"); }, [&] { lean::takeCategorySeconds(copy); }};
  for (const auto& read : readers) {
    try {
      read();
    } catch (const InputError&) {
    }
  }
  return 0;
}
