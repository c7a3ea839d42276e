#include "analysis/model/run_json.hpp"

#include <array>

#include "analysis/model/bounds.hpp"
#include "analysis/model/json_reading.hpp"
#include "analysis/model/path_advice_json.hpp"
#include "analysis/model/trace_json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 4> kStatusNames{"measured", "carried", "untraced", "failed"};
constexpr std::array<std::string_view, 2> kFormatNames{"native", "classic"};
constexpr std::array<std::string_view, 3> kDetailNames{"declarations", "modules",
                                                       "joint_compiling"};
constexpr std::array<std::string_view, 3> kStepNames{"lean", "compile_c", "link"};
constexpr std::array<std::string_view, 4> kKindNames{"unknown", "proof", "definition", "command"};

void writeDeclaration(json::Writer& out, const Declaration& declaration) {
  out.field("name", declaration.name).field("line", declaration.line);
  out.field("heartbeats", declaration.heartbeats).field("seconds", declaration.seconds);
  out.field("seconds_estimated", declaration.secondsEstimated);
  out.field("kernel", declaration.kernelHeartbeats);
  out.field("largest_task", declaration.largestTaskHeartbeats);
  if (declaration.maxHeartbeats != kDefaultMaxHeartbeats) {
    out.field("max_heartbeats", declaration.maxHeartbeats);
  }
  if (declaration.kind != DeclarationKind::unknown) out.field("kind", nameOf(declaration.kind));
  if (declaration.text != 0) out.field("text", declaration.text);
  if (declaration.statement != 0) out.field("statement", declaration.statement);
  if (declaration.tokens != 0) out.field("tokens", declaration.tokens);
  if (declaration.endLine != 0) out.field("end_line", declaration.endLine);
  if (declaration.isPrivate) out.field("private", true);
  if (declaration.hasSorry) out.field("sorry", true);
  if (!declaration.helperOf.empty()) out.field("helper_of", declaration.helperOf);
  if (!declaration.helperOfModule.empty()) {
    out.field("helper_of_module", declaration.helperOfModule);
  }
}

Declaration readDeclaration(json::View object) {
  return {.name = object["name"].string(),
          .line = readSmallInteger(object["line"]),
          .heartbeats = object["heartbeats"].optionalNumber(),
          .seconds = object["seconds"].optionalNumber(),
          .secondsEstimated = object["seconds_estimated"].booleanOr(false),
          .kernelHeartbeats = object["kernel"].numberOr(0),
          .largestTaskHeartbeats = object["largest_task"].numberOr(0),
          .maxHeartbeats = object["max_heartbeats"].numberOr(kDefaultMaxHeartbeats),
          .kind = readEnum<DeclarationKind>(object["kind"], kKindNames),
          .text = object["text"].integerOr(0),
          .statement = object["statement"].integerOr(0),
          .tokens = readSmallInteger(object["tokens"]),
          .isPrivate = object["private"].booleanOr(false),
          .hasSorry = object["sorry"].booleanOr(false),
          .helperOf = object["helper_of"].stringOr(),
          .helperOfModule = object["helper_of_module"].stringOr(),
          .endLine = readSmallInteger(object["end_line"])};
}

Import readImport(json::View object) {
  return {object["module"].string(), object["public"].booleanOr(true),
          object["meta"].booleanOr(false), object["all"].booleanOr(false),
          readSmallInteger(object["line"])};
}

Usage readUsage(json::View object) {
  return {object["wall_seconds"].number(), object["cpu_seconds"].number(),
          object["peak_memory_bytes"].number()};
}

BenchmarkResult readBenchmark(json::View object) {
  return {object["name"].string(), readNumbers(object["seconds"]), readFigures(object["metrics"]),
          object["error"].stringOr()};
}

void writeEvidence(json::Writer& out, const Evidence& evidence) {
  const auto writeUsage = [&](const Usage& usage) {
    out.field("wall_seconds", usage.wallSeconds).field("cpu_seconds", usage.cpuSeconds);
    out.field("peak_memory_bytes", usage.peakMemoryBytes);
  };
  out.field("compared_with", evidence.base);
  out.objects("reruns", evidence.reruns, [&](const Rerun& rerun) {
    out.field("module", rerun.module);
    out.objects("base", rerun.base, writeUsage).objects("head", rerun.head, writeUsage);
  });
  out.objects("traces", evidence.traces, [&](const DeepTrace& trace) { writeTrace(out, trace); });
}

Evidence readEvidence(json::View object) {
  Evidence evidence{.base = object["compared_with"].stringOr()};
  evidence.reruns = readEach(object["reruns"], [](json::View item) {
    return Rerun{item["module"].string(), readEach(item["base"], readUsage),
                 readEach(item["head"], readUsage)};
  });
  evidence.traces = readEach(object["traces"], readTrace);
  for (const json::View item : object["benchmarks"].items()) {
    std::vector<double> seconds = readNumbers(item["base_seconds"]);
    if (!seconds.empty()) evidence.baseBenchmarkSeconds[item["name"].string()] = std::move(seconds);
  }
  return evidence;
}

}  // namespace

std::string_view nameOf(ModuleStatus status) {
  return kStatusNames.at(static_cast<size_t>(status));
}

std::string_view nameOf(StepKind kind) {
  return kStepNames.at(static_cast<size_t>(kind));
}

std::string_view nameOf(DeclarationKind kind) {
  return kKindNames.at(static_cast<size_t>(kind));
}

void writeModuleFigures(json::Writer& out, const Figures& figures) {
  for (const MetricRow& row : kMetrics) {
    if (row.isOfModules()) out.field(row.key, figures[row.metric]);
  }
}

void writeTotalFigures(json::Writer& out, const Figures& figures) {
  for (const MetricRow& row : kMetrics) out.field(row.totalKey, figures[row.metric]);
}

void writeModuleFields(json::Writer& out, const Module& module) {
  out.field("name", module.name).field("path", module.path).field("source_hash", module.sourceHash);
  out.field("status", nameOf(module.status)).field("error", module.error);
  writeModuleFigures(out, module);
  out.field("kind", nameOf(module.kind)).field("module_system", module.usesModuleSystem);
  out.field("tokens", module.tokens);
  out.objects("imports", module.imports, [&](const Import& import) {
    out.field("module", import.module).field("public", import.isPublic);
    out.field("meta", import.isMeta).field("all", import.importsAll).field("line", import.line);
  });
  out.field("category_seconds", module.categorySeconds).field("linters", module.linterHeartbeats);
  out.objects("declarations", module.declarations,
              [&](const Declaration& declaration) { writeDeclaration(out, declaration); });
}

Module readModule(json::View object) {
  Module module{.name = object["name"].string(),
                .path = object["path"].stringOr(),
                .sourceHash = object["source_hash"].stringOr(),
                .status = readEnum<ModuleStatus>(object["status"], kStatusNames),
                .error = object["error"].stringOr(),
                .usesModuleSystem = object["module_system"].booleanOr(false),
                .imports = readEach(object["imports"], readImport),
                .categorySeconds = readFigures(object["category_seconds"]),
                .declarations = readEach(object["declarations"], readDeclaration),
                .linterHeartbeats = readFigures(object["linters"]),
                .kind = readEnum<StepKind>(object["kind"], kStepNames),
                .tokens = readSmallInteger(object["tokens"])};
  for (const MetricRow& row : kMetrics) {
    if (row.isOfModules()) module[row.metric] = object[row.key].optionalNumber();
  }
  return module;
}

void writeRunFields(json::Writer& out, const Run& run, const Evidence& evidence) {
  out.field("format", kFormatNames[static_cast<int>(run.format)]);
  out.field("commit", run.commit).field("branch", run.branch).field("dirty", run.dirty);
  out.field("started_at", formatTimestamp(run.startedAt));
  out.field("toolchain", run.toolchain).field("dependencies", run.dependencies);
  out.key("machine").beginObject().field("os", run.machine.os).field("cpu", run.machine.cpu);
  out.field("cores", run.machine.cores).field("memory_bytes", run.machine.memoryBytes).endObject();
  out.field("failure", run.failure).field("cache_digest", run.cacheDigest);
  out.field("recorded_longest_path", run.recordedLongestPath);
  out.field("method", run.method).field("detail", kDetailNames[static_cast<int>(run.detail)]);
  out.field("unbuilt_sources", run.unbuiltSources).field("unmet_toolchain", run.unmetToolchain);
  const CommitDetails& details = run.commitDetails;
  out.field("parent", details.parent).field("committed_at", details.committedAt);
  out.field("title", details.title).field("author", details.author);
  out.field("modules_left_out", run.modulesLeftOut);
  writeAdvice(out, run.advice);
  writeEvidence(out, evidence);
  out.objects("benchmarks", run.benchmarks, [&](const BenchmarkResult& benchmark) {
    out.field("name", benchmark.name).field("seconds", benchmark.seconds);
    out.field("base_seconds", baseSecondsOf(evidence, benchmark.name));
    out.field("metrics", benchmark.metrics).field("error", benchmark.error);
  });
}

Artifact readRunFields(json::View object) {
  const json::View machine = object["machine"];
  Run run{.format = readEnum<RunFormat>(object["format"], kFormatNames),
          .commit = object["commit"].stringOr(),
          .branch = object["branch"].stringOr(),
          .dirty = object["dirty"].booleanOr(false),
          .startedAt = parseTimestamp(object["started_at"].stringOr()).value_or(0),
          .toolchain = object["toolchain"].stringOr(),
          .dependencies = readTexts(object["dependencies"]),
          .machine = {machine["os"].stringOr(), machine["cpu"].stringOr(),
                      readSmallInteger(machine["cores"]), machine["memory_bytes"].numberOr(0)},
          .failure = object["failure"].stringOr(),
          .cacheDigest = object["cache_digest"].stringOr(),
          .recordedLongestPath = readEach(object["recorded_longest_path"],
                                          [](json::View item) { return item.string(); }),
          .benchmarks = readEach(object["benchmarks"], readBenchmark),
          .method = object["method"] ? readSmallInteger(object["method"]) : 1,
          .detail = readEnum<Detail>(object["detail"], kDetailNames),
          .unbuiltSources = readTexts(object["unbuilt_sources"]),
          .unmetToolchain = object["unmet_toolchain"].stringOr(),
          .commitDetails = {shorten(object["parent"].stringOr(), bounds::kLabelBytes),
                            object["committed_at"].integerOr(0),
                            shorten(object["title"].stringOr(), bounds::kLabelBytes),
                            shorten(object["author"].stringOr(), bounds::kLabelBytes)},
          .advice = readAdvice(object),
          .modulesLeftOut = readSmallInteger(object["modules_left_out"])};
  return {std::move(run), readEvidence(object)};
}

}  // namespace benchwarmer
