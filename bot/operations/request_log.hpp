#pragma once

#include "bot/http/server.hpp"

namespace benchwarmer {

// Counts the request and logs it. The URL is left out, because some carry a secret.
void recordExchange(const http::Exchange& exchange);

}  // namespace benchwarmer
