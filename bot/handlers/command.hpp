#pragma once

#include "analysis/conversation/bench_command.hpp"

namespace benchwarmer::bot {

using Command = BenchCommand;
inline constexpr auto parseCommand = parseBenchCommand;

}  // namespace benchwarmer::bot
