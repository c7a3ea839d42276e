#include <array>

#include "analysis/model/run_json.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/report/reports.hpp"

namespace benchwarmer::report {
namespace {

// In the order of their enums.
constexpr std::array kScopeNames{"declaration", "module", "spread", "benchmark"};
constexpr std::array kVerdictNames{"unchanged", "improved", "regressed", "incomplete"};

void writeSummary(json::Writer& out, const Totals& totals, const BuildPath& path) {
  out.key("totals").beginObject().field("modules", totals.modules);
  out.field("rebuilt_modules", totals.rebuiltModules).field("declarations", totals.declarations);
  writeTotalFigures(out, totals);
  out.endObject().objects("longest_path", path.steps, [&](const PathStep& step) {
    out.field("module", step.module).field("seconds", step.seconds);
  });
}

void writeLocation(json::Writer& out, const Location& where) {
  out.field("module", where.module).field("declaration", where.declaration);
  out.field("path", where.path).field("line", where.line);
}

void writeFinding(json::Writer& out, const Finding& finding) {
  out.field("scope", kScopeNames[static_cast<int>(finding.scope)]);
  writeLocation(out, finding.where);
  out.field("metric", rowOf(finding.metric).key);
  out.field("base", finding.base).field("head", finding.head);
  out.field("change", finding.relativeChange());
  out.field("affected_declarations", finding.affectedDeclarations);
  out.field("cause", finding.cause).field("cause_share", finding.causeShare);
  out.field("after_edit_to", finding.afterEditTo).field("limit_share", finding.limitShare);
}

void writeModuleChange(json::Writer& out, const ModuleChange& change) {
  out.field("name", (change.head ? change.head : change.base)->name).field("edited", change.edited);
  for (const auto& [side, module] : {std::pair("base", change.base), {"head", change.head}}) {
    if (module == nullptr) {
      out.key(side).null();
      continue;
    }
    out.key(side).beginObject().field("heartbeats", module->heartbeats);
    out.field("wall_seconds", module->wallSeconds).field("cpu_seconds", module->cpuSeconds);
    out.field("peak_memory_bytes", module->peakMemoryBytes).endObject();
  }
}

}  // namespace

std::string runToJson(const Artifact& artifact) {
  const Run& run = artifact.run;
  json::Writer out;
  writeRunFields(out.beginObject().field("schema", "benchwarmer.report/v1"), run,
                 artifact.evidence);
  writeSummary(out, totalsOf(run), longestPath(run));
  out.objects("modules", run.modules, [&](const Module& module) {
    writeModuleFields(out, module);
    out.field("remainder_heartbeats", remainderHeartbeats(module));
  });
  return out.endObject().str();
}

std::string comparisonToJson(const Comparison& comparison) {
  json::Writer out;
  out.beginObject().field("schema", "benchwarmer.compare/v1");
  out.field("verdict", kVerdictNames[static_cast<int>(comparison.verdict)]);
  out.field("headline", headlineOf(comparison)).field("caveats", comparison.caveats);
  const auto writeSide = [&](const char* side, const Run& run, const Totals& totals,
                             const BuildPath& path) {
    out.key(side).beginObject().field("commit", run.commit).field("toolchain", run.toolchain);
    writeSummary(out.field("failure", run.failure), totals, path);
    out.endObject();
  };
  writeSide("base", *comparison.base, comparison.baseTotals, comparison.basePath);
  writeSide("head", *comparison.head, comparison.headTotals, comparison.headPath);
  out.field("build_seconds_change", comparison.buildSecondsChange);
  out.field("longest_path_seconds_change", comparison.pathSecondsChange);

  const auto writeOneFinding = [&](const Finding& finding) { writeFinding(out, finding); };
  out.objects("regressions", comparison.regressions, writeOneFinding);
  out.objects("improvements", comparison.improvements, writeOneFinding);
  const auto writeCodeChange = [&](const CodeChange& change) {
    writeLocation(out, change.where);
    out.field(rowOf(comparison.costMetric).key, change.cost);
    if (!change.movedFrom.empty()) out.field("moved_from", change.movedFrom);
  };
  out.objects("added", comparison.added, writeCodeChange);
  out.objects("removed", comparison.removed, writeCodeChange);
  out.objects("moved", comparison.moved, writeCodeChange);
  out.objects("modules", comparison.modules,
              [&](const ModuleChange& change) { writeModuleChange(out, change); });
  return out.endObject().str();
}

}  // namespace benchwarmer::report
