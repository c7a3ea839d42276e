#include <unistd.h>

#include <algorithm>

#include "analysis/report/tables.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/views/figures.hpp"
#include "runner/cli/views/measurements.hpp"
#include "runner/experiments/environment.hpp"
#include "runner/experiments/fitness.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

std::vector<FitnessCheck> checkThisMachine(const RunEnvironment& environment) {
  const std::vector<FitnessCheck> system =
      checkSystem("/", environment.affinity, static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)));
  showProgress("Timing a fixed piece of work for a second");
  std::vector<FitnessCheck> checks = checkSteadiness(timeFixedWork());
  checks.insert(checks.begin(), checkTimer());
  checks.insert(checks.end(), system.begin(), system.end());
  return checks;
}

report::Row fitnessRow(const FitnessCheck& check) {
  using Style = report::Span::Style;
  const report::Span status = !check.advice.empty() ? report::Span("poor", Style::worse)
                              : check.value         ? report::Span("good", Style::better)
                                                    : report::Span("–");
  return {{check.name}, {status}, {check.finding}, {check.advice}};
}

int checkEnvironment(const GlobalOptions& global) {
  const RunEnvironment environment = describeEnvironment();
  const std::vector<FitnessCheck> checks = checkThisMachine(environment);
  const bool fit =
      std::ranges::all_of(checks, [](const FitnessCheck& check) { return check.advice.empty(); });
  if (global.json) {
    printText(resultJson("env", [&](json::Writer& out) {
      out.field("fit", fit).objects("checks", checks, [&](const FitnessCheck& check) {
        out.field("name", check.name).field("ok", check.advice.empty()).field("value", check.value);
        out.field("finding", check.finding).field("advice", check.advice);
      });
      writeEnvironmentFields(out.key("environment").beginObject(), environment);
      out.endObject();
    }));
  } else {
    const report::Table table = report::tableOf({{"Check"}, {"Status"}, {"Finding"}, {"Advice"}},
                                                checks, kAllRows, fitnessRow);
    printDocument({fit ? "This machine is fit to take times on."
                       : "Times taken on this machine may mislead. Heartbeats are not affected.",
                   {{.blocks = {withoutEmptyColumns(table)}}, environmentSection(environment)}});
  }
  suggestNext("profile --cold", "time this project's build");
  return kExitDone;
}

}  // namespace

void addEnvCommand(CommandLine& program) {
  program.command("env", "Say whether this machine is fit to measure on", {"env", "env --json"})
      .action(checkEnvironment);
}

}  // namespace benchwarmer
