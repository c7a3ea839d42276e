#pragma once

#include <map>
#include <string>
#include <string_view>

#include "analysis/support/json.hpp"
#include "tests/fake_github/state.hpp"

// The ${{ }} language of workflows.
namespace benchwarmer::fake {

struct Value {
  std::string text;
  bool isString = true;  // If not: a number, "true", "false", or empty for null.

  bool truthy() const { return !text.empty() && (isString || (text != "false" && text != "0")); }
};

struct Context {
  void add(const std::string& prefix, const Strings& strings);
  void add(const std::string& name, json::View tree);

  // Replaces every ${{ }}. Throws std::runtime_error for what it cannot read.
  std::string expand(std::string_view text) const;
  // An `if:`, which implies success() unless it asks about the status itself.
  bool allows(std::string_view condition) const;

  std::map<std::string, Value> values;  // By dotted name.
  bool succeeded = true;
};

}  // namespace benchwarmer::fake
