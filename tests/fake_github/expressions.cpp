#include "tests/fake_github/expressions.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <vector>

#include "analysis/support/text.hpp"

namespace benchwarmer::fake {
namespace {

Value boolean(bool flag) {
  return {flag ? "true" : "false", false};
}

std::optional<double> asNumber(const Value& value) {
  if (value.text.empty() || (!value.isString && value.text == "false")) return 0;
  return !value.isString && value.text == "true" ? 1 : parseNumber(value.text);
}

// Strings ignore letter case, and anything else is compared as numbers: 'true' is not true.
bool looselyEqual(const Value& one, const Value& other) {
  if (one.isString && other.isString) return toLower(one.text) == toLower(other.text);
  return asNumber(one) && asNumber(one) == asNumber(other);
}

class Evaluator {
 public:
  Evaluator(const Context& context, std::string_view text) : context_(context), rest_(text) {}

  Value whole() {
    Value value = either();
    if (!trim(rest_).empty()) fail();
    return value;
  }

  bool askedStatus() const { return askedStatus_; }

 private:
  [[noreturn]] void fail() const {
    throw std::runtime_error(fmt::format("cannot evaluate an expression at \"{}\"", rest_));
  }

  bool take(std::string_view symbol) {
    rest_ = trim(rest_);
    return consumePrefix(rest_, symbol);
  }

  std::string takeUntil(size_t end) {
    std::string taken(rest_.substr(0, end));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  Value either() {
    Value value = both();
    while (take("||")) {
      Value other = both();
      if (!value.truthy()) value = std::move(other);
    }
    return value;
  }

  Value both() {
    Value value = comparison();
    while (take("&&")) {
      Value other = comparison();
      if (value.truthy()) value = std::move(other);
    }
    return value;
  }

  Value comparison() {
    Value value = operand();
    if (take("==")) return boolean(looselyEqual(value, operand()));
    if (take("!=")) return boolean(!looselyEqual(value, operand()));
    return value;
  }

  Value operand() {
    if (take("!")) return boolean(!operand().truthy());
    if (take("(")) return arguments().at(0);
    if (take("'")) {
      Value literal{takeUntil(rest_.find('\''))};
      if (!take("'")) fail();
      return literal;
    }
    const std::string name = takeUntil(rest_.find_first_of(" \n(),=!&|"));
    if (name.empty()) fail();
    if (take("(")) return call(name, arguments());
    if (name == "true" || name == "false" || parseNumber(name)) return {name, false};
    const auto found = context_.values.find(name);
    return found == context_.values.end() ? Value{"", false} : found->second;
  }

  std::vector<Value> arguments() {
    std::vector<Value> values;
    while (!take(")")) {
      if (!values.empty() && !take(",")) fail();
      values.push_back(either());
    }
    return values;
  }

  Value call(const std::string& name, const std::vector<Value>& values) {
    if (name == "fromJSON") return {json::Document(values.at(0).text).root().dump()};
    if (name == "format") return {replaceAll(values.at(0).text, "{0}", values.at(1).text)};
    if (name == "contains") {
      return boolean(toLower(values.at(0).text).find(toLower(values.at(1).text)) !=
                     std::string::npos);
    }
    askedStatus_ = true;
    // A cancelled run stops between steps here, so no expression ever sees one.
    if (name == "always" || name == "cancelled") return boolean(name == "always");
    fail();
  }

  const Context& context_;
  std::string_view rest_;
  bool askedStatus_ = false;
};

}  // namespace

void Context::add(const std::string& prefix, const Strings& strings) {
  for (const auto& [name, text] : strings) values[fmt::format("{}.{}", prefix, name)] = {text};
}

void Context::add(const std::string& name, json::View tree) {
  if (!tree) return;
  values[name] = {tree.isString() ? tree.string() : tree.dump(), tree.isString()};
  if (!tree.isObject()) return;
  for (const auto& [key, member] : tree.members()) add(fmt::format("{}.{}", name, key), member);
}

std::string Context::expand(std::string_view text) const {
  std::string expanded;
  for (size_t start; (start = text.find("${{")) != std::string_view::npos;) {
    const size_t end = text.find("}}", start);
    if (end == std::string_view::npos) throw std::runtime_error("an expression is not closed");
    expanded += text.substr(0, start);
    expanded += Evaluator(*this, text.substr(start + 3, end - start - 3)).whole().text;
    text.remove_prefix(end + 2);
  }
  return expanded += text;
}

bool Context::allows(std::string_view condition) const {
  condition = trim(condition);
  if (consumePrefix(condition, "${{")) condition.remove_suffix(2);
  Evaluator evaluator(*this, condition.empty() ? "true" : condition);
  return evaluator.whole().truthy() && (succeeded || evaluator.askedStatus());
}

}  // namespace benchwarmer::fake
