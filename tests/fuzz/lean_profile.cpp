// The input is a profile, an .ilean file and a source, with a zero byte between each two.
#include "analysis/lean/costs.hpp"
#include "analysis/lean/trace_tree.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

using namespace benchwarmer;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  const std::vector<std::string_view> files = split({data, size}, '\0');
  if (files.size() != 3) return 0;
  try {
    const lean::AttributedProfile profile = lean::attribute(
        lean::readProfile(files[0], Clock::heartbeats), lean::readIlean(files[1]), {files[2]});
    Module module;
    lean::addHeartbeats(module, profile);
    lean::buildTraceTree(profile, "", {});
  } catch (const InputError&) {
  } catch (const std::out_of_range&) {
    // An index that leads out of its table.
  }
  return 0;
}
