#include "analysis/fix/limits.hpp"

#include <gmock/gmock.h>

namespace benchwarmer::fix {
namespace {

// The text after its limits have been relaxed. Each declaration is a line and its largest task.
std::string relaxed(const std::string& text, const std::vector<std::pair<int, double>>& costs,
                    double limit = kDefaultMaxHeartbeats) {
  Module module;
  for (const auto& [line, heartbeats] : costs) {
    module.declarations.edit().push_back({.line = line,
                                          .largestTaskHeartbeats = heartbeats,
                                          .maxHeartbeats = limit,
                                          .kind = DeclarationKind::proof,
                                          .endLine = line});
  }
  std::vector<Edit> edits;
  for (const Proposal& proposal : proposeLimits(module, {"A.lean", text}, kDefaultMaxHeartbeats)) {
    edits.push_back(proposal.edit);
  }
  return applyEdits(text, edits);
}

TEST(Limits, AreRemovedOrLoweredToTwiceWhatIsUsed) {
  const std::string raised = "set_option maxHeartbeats 1_600_000 in\nlemma a\nlemma b\n";
  EXPECT_EQ(relaxed(raised, {{2, 100'000}, {3, 190'000}}), "lemma a\nlemma b\n");
  EXPECT_EQ(relaxed(raised, {{2, 100'001}}),
            "set_option maxHeartbeats 400000 in\nlemma a\nlemma b\n");
  EXPECT_EQ(relaxed(raised, {{2, 500'000}}), raised);
  EXPECT_EQ(relaxed("set_option maxHeartbeats 0 in lemma a\n", {{1, 5}}), "lemma a\n");
  EXPECT_EQ(relaxed("set_option synthInstance.maxHeartbeats 80000 in\nlemma a\n", {{2, 9000}}),
            "lemma a\n");
}

TEST(Limits, ServeTheDearestDeclarationThatTheyCover) {
  EXPECT_EQ(relaxed("set_option maxHeartbeats 0\nlemma a\nlemma b\n", {{2, 5}, {3, 250'000}}, 0),
            "set_option maxHeartbeats 600000\nlemma a\nlemma b\n");
  const std::string mutual = "set_option maxHeartbeats 400000 in\nmutual\nlemma a\nlemma b\nend\n";
  EXPECT_EQ(relaxed(mutual, {{3, 5}, {4, 250'000}}), mutual);
}

TEST(Limits, StayIfTheyGuardOrAreOnlyQuoted) {
  for (const char* text : {"set_option maxHeartbeats 100 in\nlemma a\n",
                           "-- set_option maxHeartbeats 400000 in\nlemma a\n"}) {
    EXPECT_EQ(relaxed(text, {{2, 5}}), text);
  }
}

}  // namespace
}  // namespace benchwarmer::fix
