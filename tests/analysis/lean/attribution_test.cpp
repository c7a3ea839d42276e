#include "analysis/lean/attribution.hpp"

#include <gmock/gmock.h>

#include "analysis/lean/costs.hpp"
#include "analysis/lean/known_cost.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

// A line is a node: one space for each level, its own heartbeats, and its label. In the label, `^`
// stands where some releases put an outcome, and `^^` where more of them do.
std::string profileFrom(std::string_view text, std::string_view everywhere,
                        std::string_view inKernel) {
  std::vector<std::string> labels{"runFrontend: "};
  std::vector<std::optional<size_t>> parents{std::nullopt};
  std::vector<size_t> identity{0};
  std::vector<size_t> stacks;
  std::vector<double> weights;
  std::vector<size_t> open{0};
  for (std::string_view line : splitLines(trim(text))) {
    open.resize(line.find_first_not_of(' ') + 1);
    line = trim(line);
    const size_t space = line.find(' ');
    parents.emplace_back(open.back());
    open.push_back(labels.size());
    identity.push_back(labels.size());
    stacks.insert(stacks.end(), 2, labels.size());
    weights.insert(weights.end(), {0, parseNumber(line.substr(0, space)).value() * 1e6});
    labels.push_back(
        replaceAll(replaceAll(line.substr(space + 1), "^^", inKernel), "^", everywhere));
  }
  json::Writer out;
  out.beginObject().key("threads").beginArray().beginObject().field("stringArray", labels);
  out.key("funcTable").beginObject().field("name", identity).endObject();
  out.key("frameTable").beginObject().field("func", identity).endObject();
  out.key("stackTable").beginObject().field("frame", identity).field("prefix", parents).endObject();
  out.key("samples").beginObject().field("stack", stacks).field("weight", weights).endObject();
  return out.endObject().endArray().endObject().str();
}

Module measured(std::string_view source, std::string_view profile, std::string_view everywhere = "",
                std::string_view inKernel = "") {
  Module module;
  addHeartbeats(
      module, attribute(readProfile(profileFrom(profile, everywhere, inKernel), Clock::heartbeats),
                        {}, {source}));
  return module;
}

std::vector<std::pair<std::string, double>> costsIn(const Module& module) {
  std::vector<std::pair<std::string, double>> costs;
  for (const Declaration& declaration : module.declarations) {
    costs.emplace_back(declaration.name, *declaration.heartbeats);
  }
  return costs;
}

constexpr std::string_view kTwoDeclarations = R"(namespace N
def twice (n : Nat) := n + n
private theorem even (n : Nat) : twice n % 2 = 0 := by
  unfold twice; omega
end N
)";

constexpr std::string_view kTheirProfile = R"(
1 Elab.command: Lean.Parser.Command.namespace: ^namespace N
5 Elab.command: Lean.Parser.Command.definition: ^def twice (n : Nat) := n + n
 2 Elab.definition.header: ^N.twice
2 Elab.command: Lean.Parser.Command.theorem: ^private theorem even (n : Nat) : twice n % 2 = 0 := by unfold twice; omega
 20 Elab.definition.header: ^_private.A.0.N.even
300 Elab.async: ^elaborating proof of _private.A.0.N.even
0 Elab.async: ^Lean.addDecl
 82 Kernel: ^^typechecking declarations [_private.A.0.N.even._proof_1_1]
0 Elab.async: ^Lean.compileDecls
 30 Elab.async: ^compiling: [N.twice]
1 Elab.async: ^Lean.Elab.Command.runLintersAsync
 1 Elab.lint: ^running linters
  9 Elab.lint: Style.tidy: ^running linter: tidy
  0.25 Elab.lint: Style.idle: ^running linter: idle
)";

struct Shape {
  const char* releases;
  const char* everywhere;
  const char* inKernel;
};

TEST(Attribution, IsTheSameInTheShapeOfEachRelease) {
  for (const Shape& shape : {Shape{"4.32 on", "", ""}, Shape{"4.29 to 4.31", "✅️ ", "✅️ "},
                             Shape{"4.29 to 4.31, failing", "💥️ ", "❌️ "},
                             Shape{"4.22 to 4.28", "", "✅️ "}}) {
    SCOPED_TRACE(shape.releases);
    const Module module =
        measured(kTwoDeclarations, kTheirProfile, shape.everywhere, shape.inKernel);
    ASSERT_THAT(costsIn(module), ElementsAre(Pair("N.twice", 37), Pair("N.even", 404)));
    EXPECT_EQ(module.declarations[1].kernelHeartbeats, 82);
    EXPECT_EQ(module.declarations[1].line, 3);
    EXPECT_EQ(module.declarations[0].largestTaskHeartbeats, 7);
    EXPECT_THAT(module.linterHeartbeats,
                ElementsAre(Pair("Style.idle", 0.25), Pair("Style.tidy", 9)));
    EXPECT_EQ(remainderHeartbeats(module), 3);
  }
}

TEST(Attribution, CompilingThatNamesNothingIsOneEntryWithTheTextOfTheDefinitions) {
  const Module module =
      measured(kTwoDeclarations,
               replaceAll(kTheirProfile,
                          "0 Elab.async: ^Lean.compileDecls\n 30 Elab.async: ^compiling: [N.twice]",
                          "30 Elab.async: Lean.compileDecls"));
  ASSERT_THAT(costsIn(module),
              ElementsAre(Pair(kJointCompiling, 30), Pair("N.twice", 7), Pair("N.even", 404)));
  EXPECT_EQ(module.declarations[0].tokens, module.declarations[1].tokens);
}

TEST(Attribution, CommandsThatLeanCannotPrintGetTheirWordsFromTheSource) {
  const Module module = measured(R"(syntax "one" : term
/-- Doc. -/
@[macro one]
macro_rules
  | `(one) => `(1)
macro_rules | `(two) => `(2)
variable (a : Nat)
variable (b : Nat)
)",
                                 R"(
1 Elab.command: Lean.Parser.Command.syntax: syntax "one" : term
2 Elab.command: Lean.Parser.Command.macro_rules: failed to pretty print term
3 Elab.command: Lean.Parser.Command.macro_rules: failed to pretty print term
4 Elab.command: Lean.Parser.Command.variable: variable (a : Nat)
5 Elab.command: Lean.Parser.Command.variable: variable (b : Nat)
)");
  EXPECT_THAT(costsIn(module),
              ElementsAre(Pair(R"(syntax "one" : term)", 1), Pair("macro_rules | `(one)", 2),
                          Pair("macro_rules | `(two)", 3), Pair("variable commands", 9)));
}

std::optional<Detail> judged(std::string_view from, std::string_view to) {
  constexpr std::string_view kProfile = R"(
0 Elab.command: Lean.Parser.Command.definition: @[implemented_by spendNow] def spend (n : Nat) : Nat := n
 2 Elab.definition.header: spend
0 Elab.async: Lean.compileDecls
 9 Elab.async: compiling: [spend]
1 Elab.command: Lean.Parser.Command.theorem: theorem proved : True := by spend 0
 1 Elab.definition.header: proved
30001 Elab.async: elaborating proof of proved
30001 Elab.command: Lean.Parser.Command.definition: def defined : PLift True := ⟨by spend 0⟩
 1 Elab.definition.header: defined
1 Elab.command: Lean.Parser.Command.theorem: theorem checked : ∀ a b : Fin 6, a.val + b.val = b.val + a.val := by decide
 1 Elab.definition.header: checked
0 Elab.async: Lean.addDecl
 20 Kernel: typechecking declarations [checked]
)";
  return judgeKnownCost(measured(sourceOfKnownCost(), replaceAll(kProfile, from, to)));
}

TEST(KnownCost, TellsHowFarAToolchainCanBeBelieved) {
  EXPECT_EQ(judged("30001", "30002"), Detail::declarations);
  EXPECT_EQ(judged("Elab.async: compiling: [spend]", "Other: work"), Detail::jointCompiling);
  EXPECT_EQ(judged("typechecking declarations [checked]", "typechecking declaration"),
            Detail::modules);
  EXPECT_EQ(judged("elaborating proof of", "proving"), Detail::modules);
  EXPECT_EQ(judged("30001 Elab.async", "0 Elab.async"), std::nullopt);
  EXPECT_EQ(judged("30001", "30001000"), std::nullopt);
}

}  // namespace
}  // namespace benchwarmer::lean
