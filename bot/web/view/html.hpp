#pragma once

#include <string>
#include <string_view>
#include <vector>

// Text is escaped on its way into a template, and only the type Html is let through as it is.
namespace benchwarmer::web {

struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
};

Html escape(std::string_view text);

struct Slot;
using Slots = std::vector<Slot>;

// A value for `{{name}}`. In `{{#name}}`, empty text and empty lists are false.
struct Slot {
  Slot(const char* key, Html html) : name(key), markup(std::move(html.markup)) {}
  Slot(const char* key, std::string_view text) : Slot(key, escape(text)) {}
  Slot(const char* key, const char* text) : Slot(key, escape(text)) {}
  Slot(const char* key, bool flag) : Slot(key, flag ? "true" : "") {}
  Slot(const char* key, double coordinate);
  Slot(const char* key, std::vector<Slots> items) : name(key), list(std::move(items)) {}

  const char* name;
  std::string markup;
  std::vector<Slots> list;
};

// Renders bot/web/templates/`name`.mustache.
Html fill(std::string_view name, const Slots& slots);

// A file of bot/web that is built into the program; empty if there is none.
std::string_view webFile(std::string_view path);

}  // namespace benchwarmer::web
