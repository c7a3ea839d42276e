#include "runner/cli/commands.hpp"

namespace benchwarmer {

void addBackfillCommand(CommandLine& /*program*/) {}

}  // namespace benchwarmer
