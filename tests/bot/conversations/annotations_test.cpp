#include "bot/posting/annotations.hpp"

#include "tests/analysis/comparison/sides.hpp"

namespace benchwarmer::bot {
namespace {

std::vector<std::string> annotatedLines(const testing::Sides& sides) {
  std::vector<std::string> lines;
  for (const Annotation& annotation : annotate(sides.compare(), false)) {
    lines.push_back(fmt::format("{}:{} {}", annotation.path, annotation.line, annotation.title));
  }
  return lines;
}

TEST(Annotations, SitOnTheLineToMendAndOnTheStepThatGrew) {
  testing::Sides sides("Low f=5,def\nU <Low x=200",
                       "Low f=5,def good=5 bad=5 edited\nU <Low x=1800");
  EXPECT_THAT(annotatedLines(sides), ::testing::ElementsAre("U.lean:1 x"));
  const Breakdown slow{"x",
                       {{"simp", 1800}},
                       {{"simp", 7, 7, 2, "simp", "", 1800}},
                       {{ConstantRole::simpLemma, "bad", "Low", 900}}};
  sides.evidence.traces = {
      {"U", Clock::heartbeats, {{"x", {{"simp", 200}}}}, {slow}, TraceDepth::steps}};
  EXPECT_THAT(annotatedLines(sides), ::testing::ElementsAre("Low.lean:3 bad", "U.lean:7 x"));
}

}  // namespace
}  // namespace benchwarmer::bot
