#pragma once

#include "bot/web/site.hpp"

namespace benchwarmer {

// Adds /-/login and /-/logout, and tells the site and its access rules who is signed in.
void addSignIn(web::Site& site);

}  // namespace benchwarmer
