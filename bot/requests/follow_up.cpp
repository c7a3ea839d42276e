#include "bot/requests/follow_up.hpp"

#include "analysis/support/error.hpp"
#include "bot/operations/log.hpp"
#include "bot/requests/bisection.hpp"
#include "bot/requests/sequence.hpp"

namespace benchwarmer::bot {

void followUp(const RepositoryScope& scope, const Request& request) try {
  if (!request.hasReport()) return;
  if (request.kind == Request::Kind::commit) {
    searchPush(scope, request.head.sha, request.config);
  } else if (request.origin.starts_with(kBisectionOriginPrefix)) {
    continueSearch(scope, request.head.sha, request.config);
  }
} catch (const InputError& error) {
  // Trying again would not help, and would keep the request itself open.
  logWarning("the search for a commit was given up",
             {{"repository", scope.repository.fullName()}, {"cause", error.what()}});
}

}  // namespace benchwarmer::bot
