#include "runner/cli/commands.hpp"

namespace benchwarmer {

void addFixCommand(CommandLine& /*program*/) {}

}  // namespace benchwarmer
