#include "bot/setup/organisation.hpp"

#include <fmt/format.h>

#include <vector>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer {
namespace {

std::string_view ownerInAddress(std::string_view address) {
  std::vector<std::string_view> parts = split(address.substr(0, address.find_first_of("?#")), '/');
  std::erase(parts, "");
  size_t at = 0;
  const auto part = [&] { return at < parts.size() ? parts[at] : ""; };
  const auto is = [&](std::string_view word) { return toLower(part()) == word; };
  if (part().ends_with(':')) {
    at += 2;  // A scheme and a host.
  } else if (part().find('.') != std::string_view::npos) {
    ++at;
  }
  if (is("settings") || is("enterprises") || is("apps")) return "";
  if (is("orgs") || is("organizations")) ++at;
  return part();
}

}  // namespace

std::string typedOrganisation(std::string_view typed) {
  typed = trim(typed);
  // The last part of "git@github.com:acme/proofs.git" is a path like any other.
  std::string_view name = typed.starts_with("git@") ? typed.substr(typed.find(':') + 1) : typed;
  if (name.find('/') != std::string_view::npos) name = ownerInAddress(name);
  consumePrefix(name, "@");
  if (!typed.empty() && !isOwnerName(name)) {
    throw InputError(
        fmt::format("“{}” does not name a GitHub organisation. Give its name, or the address of "
                    "its page.",
                    shorten(typed, 200)));
  }
  return std::string(name);
}

}  // namespace benchwarmer
