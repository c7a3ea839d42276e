#pragma once

#include "bot/routes/services.hpp"

// The routes of docs/api.md.
namespace benchwarmer {

void addStatusRoutes(Services& services);
void addUploadRoutes(Services& services);
void addReportRoutes(Services& services);
void addRunFileRoutes(Services& services);
void addRunnerRoutes(Services& services);

}  // namespace benchwarmer
