#pragma once

#include "config/server_settings.hpp"

namespace benchwarmer {

// Prints a line for each check, with how to mend what is wrong. Returns 1 if any failed, or else 0.
// The server may be running.
int runDoctor(const ServerSettings& settings);

}  // namespace benchwarmer
