#include "bot/state/owners.hpp"

#include <algorithm>

#include "analysis/support/text.hpp"

namespace benchwarmer::bot {
namespace {

bool isListedOwner(const ServerSettings& settings, const std::string& name) {
  return std::ranges::count(settings.allowedOwners, toLower(name)) > 0;
}

// The ledger is read as it is, since a server of another release may be using it.
std::string nameOnceListed(const ServerSettings& settings, int64_t accountId) {
  const std::filesystem::path file = ledgerFile(settings.dataDirectory);
  if (!std::filesystem::exists(file)) return "";
  Database ledger(file);
  if (!ledger.queryOne("SELECT 1 FROM sqlite_schema WHERE name = 'owners'")) return "";
  const auto row = ledger.queryOne("SELECT listed_as FROM owners WHERE id = ?", accountId);
  return row ? row->text(0) : "";
}

}  // namespace

bool servesAccount(const ServerSettings& settings, github::App& app, Ledger& ledger,
                   json::View account) {
  const int64_t id = account["id"].integerOr(0);
  if (id == 0) return false;
  if (settings.allowedOwners.empty()) return id == app.profile().ownerId;
  const std::optional<Owner> known = ledger.find<Owner>(id);
  if (known && isListedOwner(settings, known->listedAs)) return true;
  Owner owner{id, toLower(account["login"].stringOr())};
  if (!isListedOwner(settings, owner.listedAs)) return false;
  ledger.save(owner);
  return true;
}

bool wouldServeAccount(const ServerSettings& settings, int64_t appOwnerId, json::View account) {
  const int64_t id = account["id"].integerOr(0);
  if (settings.allowedOwners.empty()) return id != 0 && id == appOwnerId;
  return isListedOwner(settings, account["login"].stringOr()) ||
         isListedOwner(settings, nameOnceListed(settings, id));
}

}  // namespace benchwarmer::bot
