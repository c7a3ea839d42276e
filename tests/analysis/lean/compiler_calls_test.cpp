#include "analysis/formats/compiler_calls.hpp"

#include <gmock/gmock.h>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

TEST(CompilerJobs, AreFoundInTheLogOfAnyCheckoutButNotForDependencies) {
  CompilerJobReader reader(".lake/build", ".lake/packages");
  for (const std::string_view line : splitLines(R"(ℹ [1/5] Built A (1s)
trace: .> lean /p/A.lean -o /p/.lake/build/lib/lean/A.olean -i /p/.lake/build/lib/lean/A.ilean
ℹ [2/5] Replayed «a b»:c.o (with exports)
trace: .> cc -c -o /else where/.lake/build/ir/a b.c.o.export /else where/.lake/build/ir/a b.c -O3
ℹ [3/5] Built Dep:c.o (with exports) (2ms)
trace: .> cc -c -o /p/.lake/packages/dep/.lake/build/ir/Dep.c.o.export /p/Dep.c
ℹ [4/5] Built tool:exe (1.5s)
trace: .> cc -o /p/.lake/build/bin/tool @/p/.lake/build/bin/tool.rsp)")) {
    reader.readLine(line);
  }
  EXPECT_THAT(reader.jobs(), ::testing::ElementsAre(
                                 CompilerJob{"«a b»:c.o", StepKind::compileC, "ir/a b.c.o.export"},
                                 CompilerJob{"tool:exe", StepKind::link, "bin/tool"}));
  EXPECT_THAT(readResponseFile("\"a \\\"b\\\\\"\n\"-L\"\n"),
              ::testing::ElementsAre("a \"b\\", "-L"));
}

}  // namespace
}  // namespace benchwarmer
