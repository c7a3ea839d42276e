#include "analysis/support/error.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/system/files.hpp"

using namespace benchwarmer;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  static const TemporaryDirectory folder;
  writeFile(folder.path() / "input", {data, size});
  try {
    readArtifact(folder.path() / "input");
  } catch (const InputError&) {
  }
  return 0;
}
