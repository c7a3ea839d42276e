#pragma once

#include "bot/web/site.hpp"

namespace benchwarmer {

// If the server has no App, logs a link to /-/setup that works until one has been created.
void addSetupRoutes(const web::Site& site);

}  // namespace benchwarmer
