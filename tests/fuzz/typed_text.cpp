// Gives the input to each reader of what people type: a comment, and benchwarmer.toml.
#include "analysis/conversation/bench_command.hpp"
#include "config/repository_config.hpp"

using namespace benchwarmer;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  parseBenchCommand({data, size});
  try {
    // The bot stores the settings in this form, and reads them back.
    parseRepositoryConfig(formatRepositoryConfig(parseRepositoryConfig({data, size})));
  } catch (const ConfigError&) {
  }
  return 0;
}
