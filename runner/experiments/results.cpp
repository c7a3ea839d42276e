#include "runner/experiments/results.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/support/json.hpp"

namespace benchwarmer {
namespace {

struct Norms {
  double base = 0;
  double difference = 0;
};

// False unless both hold only numbers, in the same shape.
bool addToNorms(json::View base, json::View head, Norms& norms) {
  if (base.isNumber() && head.isNumber()) {
    norms.base = std::hypot(norms.base, base.number());
    norms.difference = std::hypot(norms.difference, head.number() - base.number());
    return true;
  }
  return base.isArray() && head.isArray() &&
         std::ranges::equal(base.items(), head.items(), [&](json::View left, json::View right) {
           return addToNorms(left, right, norms);
         });
}

bool sameValue(json::View base, json::View head) {
  if (base.isArray() && head.isArray()) {
    return std::ranges::equal(base.items(), head.items(), sameValue);
  }
  if (!base.isObject() || !head.isObject()) return base.dump() == head.dump();
  const auto sortedMembers = [](json::View object) {
    auto members = object.members();
    std::ranges::sort(members, {}, [](const auto& member) { return member.first; });
    return members;
  };
  return std::ranges::equal(
      sortedMembers(base), sortedMembers(head), [](const auto& left, const auto& right) {
        return left.first == right.first && sameValue(left.second, right.second);
      });
}

}  // namespace

ResultCheck checkResults(std::string_view base, std::string_view head, double tolerance) {
  if (base.empty() || head.empty()) return {.agrees = base == head};
  const json::Document left(base);
  const json::Document right(head);
  Norms norms;
  if (!addToNorms(left.root(), right.root(), norms)) {
    return {.agrees = sameValue(left.root(), right.root())};
  }
  const double error = norms.difference == 0 ? 0 : norms.difference / norms.base;
  return {error <= tolerance, error};
}

}  // namespace benchwarmer
