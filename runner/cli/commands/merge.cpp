#include "runner/cli/commands.hpp"

namespace benchwarmer {

void addMergeCommand(CommandLine& /*program*/) {}

}  // namespace benchwarmer
