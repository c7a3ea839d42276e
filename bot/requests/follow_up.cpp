#include "bot/requests/follow_up.hpp"

namespace benchwarmer::bot {

void followUp(const RepositoryScope&, const Request&) {}

}  // namespace benchwarmer::bot
