#include <array>

#include "analysis/model/run_json.hpp"
#include "analysis/model/trace_json.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/report/reports.hpp"

namespace benchwarmer::report {
namespace {

// In the order of their enums.
constexpr std::array kScopeNames{"declaration", "module", "spread", "benchmark",
                                 "imports",     "linter", "path"};
constexpr std::array kNoticeNames{"new_sorry",    "dear_declaration", "much_new_code",
                                  "raised_limit", "near_limit",       "unbuilt_file"};
constexpr std::array kBlameNames{"none", "only_change", "counts", "trial"};
constexpr std::array kEditNames{"none", "added", "edited", "removed"};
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

void writeCause(json::Writer& out, const Cause& cause) {
  out.field("activity", cause.activity).field("constant", cause.constant);
  out.field("path", cause.range.path).field("first_line", cause.range.firstLine);
  out.field("last_line", cause.range.lastLine).field("share", cause.share);
  out.field("step_path", cause.step.path).field("step_first_line", cause.step.firstLine);
  out.field("step_last_line", cause.step.lastLine).field("case", cause.goalCase);
  out.field("solver", cause.solver)
      .field("blame", kBlameNames.at(static_cast<size_t>(cause.blame)));
  out.field("edit", kEditNames.at(static_cast<size_t>(cause.edit)));
  if (cause.blame == Blame::trial) out.field("trial_saving", cause.trialSaving);
  if (!cause.counts) return;
  writeConstantCount(out.key("counts").beginObject(), *cause.counts);
  out.field("base_count", cause.baseCount).endObject();
}

void writeFinding(json::Writer& out, const Finding& finding) {
  const MetricRow& row = rowOf(finding.metric);
  out.field("scope", nameOf(finding.scope));
  writeLocation(out, finding.where);
  out.field("metric", row.isOfModules() ? row.key : row.totalKey);
  out.field("base", finding.base).field("head", finding.head);
  out.field("change", finding.relativeChange()).field("code_change", finding.codeChange);
  out.field("former_name", finding.formerName).field("helpers", finding.helpers);
  out.field("affected_declarations", finding.affectedDeclarations);
  out.field("affected_modules", finding.affectedModules);
  const Cause first = finding.causes.empty() ? Cause() : finding.causes.front();
  out.field("cause", first.label()).field("cause_share", first.share);
  out.objects("causes", finding.causes, [&](const Cause& cause) { writeCause(out, cause); });
  out.field("culprit", finding.culprit() != nullptr ? first.constant : "");
  out.field("candidates", finding.candidates);
  out.field("after_edit_to", finding.afterEditsTo.size() == 1 ? finding.afterEditsTo.front() : "");
  out.field("after_edits_to", finding.afterEditsTo).field("limit_share", finding.limitShare);
  out.objects("parts", finding.parts, [&](const FindingPart& part) {
    writeLocation(out, part.where);
    out.field("base", part.base).field("head", part.head);
  });
}

void writeNotice(json::Writer& out, const Notice& notice) {
  out.field("kind", nameOf(notice.kind));
  writeLocation(out, notice.where);
  out.field("base", notice.base).field("head", notice.head).field("text", describeNotice(notice));
}

// Programs that read only `caveats` must still learn why there is no verdict.
std::vector<std::string> allCaveatsOf(const Comparison& comparison) {
  std::vector<std::string> caveats;
  for (const Gap& gap : comparison.gaps) {
    if (!gap.detail.empty()) caveats.push_back(gap.detail);
  }
  caveats.insert(caveats.end(), comparison.caveats.begin(), comparison.caveats.end());
  return caveats;
}

void writeModuleChange(json::Writer& out, const ModuleChange& change) {
  out.field("name", (change.head ? change.head : change.base)->name).field("edited", change.edited);
  for (const auto& [side, module] : {std::pair("base", change.base), {"head", change.head}}) {
    if (module == nullptr) {
      out.key(side).null();
      continue;
    }
    writeModuleFigures(out.key(side).beginObject(), *module);
    out.endObject();
  }
  out.field("steady_seconds", change.steadySeconds);
}

}  // namespace

std::string_view nameOf(Finding::Scope scope) {
  return kScopeNames.at(static_cast<size_t>(scope));
}

std::string_view nameOf(Notice::Kind kind) {
  return kNoticeNames.at(static_cast<size_t>(kind));
}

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
  out.field("headline", headlineOf(comparison)).field("caveats", allCaveatsOf(comparison));
  out.objects("gaps", comparison.gaps, [&](const Gap& gap) {
    out.field("summary", gap.summary).field("detail", gap.detail);
  });
  out.field("threshold", comparison.thresholds.relative)
      .field("floor", comparison.thresholds.floor);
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
  out.field("modules_left_out", comparison.head->modulesLeftOut);
  out.field("new_code_heartbeats", comparison.newCodeHeartbeats);

  const auto writeOneFinding = [&](const Finding& finding) { writeFinding(out, finding); };
  out.objects("regressions", comparison.regressions, writeOneFinding);
  out.objects("improvements", comparison.improvements, writeOneFinding);
  out.objects("lesser_rises", comparison.lesserRises, writeOneFinding);
  out.objects("notices", comparison.notices,
              [&](const Notice& notice) { writeNotice(out, notice); });
  const auto writeCodeChange = [&](const CodeChange& change) {
    writeLocation(out, change.where);
    out.field(rowOf(comparison.costMetric).key, change.cost);
    if (!change.movedFrom.empty()) out.field("moved_from", change.movedFrom);
    if (!change.formerName.empty()) out.field("former_name", change.formerName);
  };
  out.objects("added", comparison.added, writeCodeChange);
  out.objects("removed", comparison.removed, writeCodeChange);
  out.objects("moved", comparison.moved, writeCodeChange);
  out.objects("imports", comparison.importChanges, [&](const ImportChange& change) {
    out.field("module", change.where.module).field("import", change.imported);
    out.field("added", change.added);
  });
  out.objects("modules", comparison.modules,
              [&](const ModuleChange& change) { writeModuleChange(out, change); });
  return out.endObject().str();
}

}  // namespace benchwarmer::report
