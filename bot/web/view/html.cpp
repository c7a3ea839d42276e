#include "bot/web/view/html.hpp"

#include <fmt/format.h>

#include <kainjow/mustache.hpp>
#include <stdexcept>

#include "analysis/support/text.hpp"
#include "bot/embedded/files.hpp"

namespace benchwarmer::web {
namespace {

namespace mustache = kainjow::mustache;

mustache::data toTemplateData(const Slots& slots) {
  mustache::data object;
  for (const Slot& slot : slots) {
    if (!slot.list.empty()) {
      mustache::data list(mustache::data::type::list);
      for (const Slots& item : slot.list) list.push_back(toTemplateData(item));
      object.set(slot.name, list);
    } else {
      object.set(slot.name, slot.markup.empty() ? mustache::data(false) : slot.markup);
    }
  }
  return object;
}

}  // namespace

Html escape(std::string_view text) {
  return {mustache::html_escape(toValidUtf8(text))};
}

Slot::Slot(const char* key, double coordinate)
    : name(key), markup(fmt::format("{:.2f}", coordinate)) {}

Html fill(std::string_view name, const Slots& slots) {
  const std::string_view source = webFile(fmt::format("templates/{}.mustache", name));
  mustache::mustache parsed{std::string(source)};
  if (source.empty() || !parsed.is_valid()) {
    throw std::logic_error(fmt::format("bad template {}: {}", name, parsed.error_message()));
  }
  parsed.set_custom_escape([](const std::string& escapedBySlot) { return escapedBySlot; });
  return {parsed.render(toTemplateData(slots))};
}

std::string_view webFile(std::string_view path) {
  return embeddedFile(fmt::format("bot/web/{}", path));
}

}  // namespace benchwarmer::web
