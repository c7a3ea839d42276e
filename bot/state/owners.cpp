#include "bot/state/owners.hpp"

#include <algorithm>

#include "analysis/support/text.hpp"

namespace benchwarmer::bot {

bool servesAccount(const ServerSettings& settings, github::App& app, Ledger& ledger,
                   json::View account) {
  const int64_t id = account["id"].integerOr(0);
  if (id == 0) return false;
  if (settings.allowedOwners.empty()) return id == app.profile().ownerId;
  const auto isListed = [&](const std::string& name) {
    return std::ranges::count(settings.allowedOwners, name) > 0;
  };
  if (const auto known = ledger.find<Owner>(id); known && isListed(known->listedAs)) return true;
  Owner owner{id, toLower(account["login"].stringOr())};
  if (!isListed(owner.listedAs)) return false;
  ledger.save(owner);
  return true;
}

}  // namespace benchwarmer::bot
