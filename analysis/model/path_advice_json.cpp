#include "analysis/model/path_advice_json.hpp"

#include <algorithm>

#include "analysis/model/bounds.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

void writeAdvice(json::Writer& out, const std::vector<PathAdvice>& advice) {
  out.objects("advice", advice, [&](const PathAdvice& one) {
    out.field("kind", one.kind == PathAdvice::Kind::split ? "split" : "narrow");
    out.field("module", one.module).field("importer", one.importer).field("line", one.line);
    out.field("needed", one.needed).field("needed_count", one.neededCount);
    out.field("path_seconds", one.pathSeconds);
  });
}

std::vector<PathAdvice> readAdvice(json::View object) {
  constexpr size_t kMaxItems = 50;
  const auto readName = [](json::View name) { return shorten(name.view(), bounds::kLabelBytes); };
  const auto readSize = [](json::View size) { return std::clamp(size.numberOr(0), 0.0, 1e9); };
  std::vector<PathAdvice> advice;
  for (const json::View item : object["advice"].items()) {
    bounds::checkCount(advice.size() + 1, kMaxItems, "the run", "pieces of advice");
    PathAdvice& one = advice.emplace_back();
    one.kind = item["kind"].view() == "split" ? PathAdvice::Kind::split : PathAdvice::Kind::narrow;
    one.module = readName(item["module"]);
    one.importer = readName(item["importer"]);
    one.line = static_cast<int>(readSize(item["line"]));
    for (const json::View name : item["needed"].items()) {
      bounds::checkCount(one.needed.size() + 1, kMaxItems, "a piece of advice", "names");
      one.needed.push_back(readName(name));
    }
    one.neededCount = static_cast<int>(readSize(item["needed_count"]));
    one.pathSeconds = readSize(item["path_seconds"]);
  }
  return advice;
}

}  // namespace benchwarmer
