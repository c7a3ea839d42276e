#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "bot/web/data/annotated_source.hpp"
#include "bot/web/data/folders.hpp"
#include "bot/web/data/line_pairs.hpp"

namespace benchwarmer::web {
namespace {

std::vector<std::string_view> someLines() {
  return *rc::gen::container<std::vector<std::string_view>>(
      rc::gen::element<std::string_view>("", "  simp", "a", "b", "c", "d", "e", "f", "g", "h"));
}

RC_GTEST_PROP(LinePairs, HoldEachLineOnceInOrderAndJoinOnlyEqualOnes, ()) {
  const std::vector<std::string_view> base = someLines();
  const std::vector<std::string_view> head = someLines();
  LinePair last;
  for (const LinePair& pair : pairLines(base, head)) {
    RC_ASSERT(pair != LinePair());
    if (pair.base > 0) RC_ASSERT(pair.base == ++last.base);
    if (pair.head > 0) RC_ASSERT(pair.head == ++last.head);
    if (pair.base > 0 && pair.head > 0) RC_ASSERT(base[pair.base - 1] == head[pair.head - 1]);
  }
  RC_ASSERT(last.base == std::ssize(base) && last.head == std::ssize(head));
}

TEST(LinePairs, KeepTheProofsBetweenTwoEdits) {
  const std::vector<LinePair> expected = {{1, 0}, {0, 1}, {2, 2}, {3, 3},
                                          {4, 4}, {5, 5}, {0, 6}, {6, 7}};
  EXPECT_TRUE(pairLines({"import A", "theorem a", "  simp", "theorem b", "  simp", "end"},
                        {"import B", "theorem a", "  simp", "theorem b", "  simp", "  rfl",
                         "end"}) == expected);
}

RC_GTEST_PROP(AnnotatedSource, LinesAndTheUnplacedAddUpToTheTrace, ()) {
  DeepTrace trace{.head = {{"slow", {{"simp", 7}}}}, .headSource = "one\r\ntwo\r\nthree"};
  for (const int line : *rc::gen::container<std::vector<int>>(rc::gen::inRange(-1, 6))) {
    trace.head[0].steps.push_back({.activity = "simp", .firstLine = line, .cost = 10});
    trace.head[0].activities["simp"] += 10;
  }
  const AnnotatedSource source = annotate(trace, false);
  double sum = source.onNoLine.head;
  for (const AnnotatedLine& line : source.lines) sum += line.costs.head;
  RC_ASSERT(source.lines.size() == 3U && source.lines[1].text == "two");
  RC_ASSERT(sum == trace.head[0].activities["simp"] && sum == source.total.head);
}

RC_GTEST_PROP(Folders, ChildrenHoldEachModuleOnceAndAddUp, ()) {
  benchwarmer::Run run;
  const auto names =
      *rc::gen::nonEmpty(rc::gen::unique<std::vector<int>>(rc::gen::inRange(1, 400)));
  for (const int name : names) {
    Module& module = run.modules.emplace_back();
    for (const char digit : std::to_string(name)) module.name += std::string(".") + digit;
    module.name.insert(0, "Root");
    module.heartbeats = *rc::gen::element(1, 50, 100'000);
  }
  const Patch folder = openFolder(run, "");
  double cost = 0;
  size_t modules = 0;
  for (const Patch& child : withRestJoined(childrenOf(folder), folder, 10, 5)) {
    cost += child.cost;
    modules += child.modules.size();
  }
  RC_ASSERT(cost == folder.cost && modules == names.size());
}

}  // namespace
}  // namespace benchwarmer::web
