#include "analysis/model/normalise.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <cmath>
#include <unordered_set>

#include "analysis/model/bounds.hpp"
#include "analysis/model/import_graph.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

using bounds::checkCount;

// Far above any real figure, and low enough that sums and squares stay finite.
constexpr double kLargestFigure = 1e15;
constexpr double kLargestReportedFigure = 1e100;

[[noreturn]] void throwImpossibleFigure(double figure, std::string_view owner) {
  throw InputError(fmt::format("{} has the impossible figure {}", shorten(owner, 200), figure));
}

void checkFigure(std::optional<double> figure, std::string_view owner) {
  if (figure && !(*figure >= 0 && *figure <= kLargestFigure)) throwImpossibleFigure(*figure, owner);
}

void checkText(std::string_view text, size_t mostBytes, std::string_view what) {
  if (text.size() <= mostBytes) return;
  throw LimitError(fmt::format("{} is over {} bytes: {}", what, mostBytes, shorten(text, 80)));
}

void checkModuleName(std::string_view name) {
  checkText(name, bounds::kLabelBytes, "a module's name");
}

// `name` must outlive `seen`.
void checkListedOnce(std::unordered_set<std::string_view>& seen, std::string_view name,
                     std::string_view list) {
  if (seen.insert(name).second) return;
  throw InputError(fmt::format("{} lists {} twice", shorten(list, 200), shorten(name, 200)));
}

void fitText(std::string& text, size_t mostBytes) {
  if (text.size() > mostBytes) text = shorten(text, mostBytes);
}

bool isOverlongName(std::string_view name) {
  return name.size() > bounds::kNameBytes;
}

// Lean can make a name of any length, which must not cost a project its run. The checksum keeps it
// apart from its neighbours, and the same in every run.
void fitName(std::string& name) {
  constexpr size_t kChecksumDigits = 8;
  if (!isOverlongName(name)) return;
  boost::crc_32_type checksum;
  checksum.process_bytes(name.data(), name.size());
  name = fmt::format("{}{:08x}", shorten(name, bounds::kNameBytes - kChecksumDigits),
                     checksum.checksum());
}

void normaliseNamedFigures(std::map<std::string, double>& figures, std::string_view owner,
                           std::string_view things) {
  checkCount(figures.size(), bounds::kEntries, owner, things);
  for (auto entry = figures.begin(); entry != figures.end();) {
    checkFigure(entry->second, owner);
    if (const auto here = entry++; isOverlongName(here->first)) {
      auto renamed = figures.extract(here);
      fitName(renamed.key());
      figures.insert(std::move(renamed));
    }
  }
}

void checkSamples(const std::vector<double>& samples, std::string_view owner) {
  checkCount(samples.size(), bounds::kSamples, owner, "samples");
  for (const double sample : samples) checkFigure(sample, owner);
}

void normaliseDeclarations(Module& module) {
  checkCount(module.declarations.size(), bounds::kDeclarationsInModule, module.name,
             "declarations");
  const auto overlong = [](const Declaration& declaration) {
    return isOverlongName(declaration.name) || isOverlongName(declaration.helperOf);
  };
  if (std::ranges::any_of(module.declarations, overlong)) {
    for (Declaration& declaration : module.declarations.edit()) {
      fitName(declaration.name);
      fitName(declaration.helperOf);
    }
  }
  std::unordered_set<std::string_view> names(module.declarations.size());
  for (const Declaration& declaration : module.declarations) {
    checkListedOnce(names, declaration.name, module.name);
    checkModuleName(declaration.helperOfModule);
    for (const double figure :
         {declaration.heartbeats.value_or(0), declaration.seconds.value_or(0),
          declaration.kernelHeartbeats, declaration.largestTaskHeartbeats,
          declaration.maxHeartbeats, static_cast<double>(declaration.line),
          static_cast<double>(declaration.endLine), static_cast<double>(declaration.tokens)}) {
      checkFigure(figure, declaration.name);
    }
  }
}

void normaliseModule(Module& module) {
  if (module.name.empty()) throw InputError("a module has no name");
  checkModuleName(module.name);
  checkText(module.path, bounds::kNameBytes, "a module's path");
  checkText(module.sourceHash, bounds::kLabelBytes, "a source's hash");
  fitText(module.error, bounds::kMessageBytes);
  for (const MetricRow& row : kMetrics) checkFigure(module[row.metric], module.name);
  checkFigure(module.tokens, module.name);
  normaliseNamedFigures(module.linterHeartbeats, module.name, "linters");
  normaliseNamedFigures(module.categorySeconds, module.name, "categories");
  checkCount(module.imports.size(), bounds::kModules, module.name, "imports");
  for (const Import& import : module.imports) {
    checkModuleName(import.module);
    checkFigure(import.line, module.name);
  }
  normaliseDeclarations(module);
}

void normaliseBenchmarks(std::vector<BenchmarkResult>& benchmarks) {
  checkCount(benchmarks.size(), bounds::kBenchmarks, "the run", "benchmarks");
  std::unordered_set<std::string_view> names;
  for (BenchmarkResult& benchmark : benchmarks) {
    checkText(benchmark.name, bounds::kBenchmarkNameBytes, "a benchmark's name");
    checkListedOnce(names, benchmark.name, "`benchmarks`");
    checkSamples(benchmark.seconds, benchmark.name);
    fitText(benchmark.error, bounds::kMessageBytes);
    checkCount(benchmark.metrics.size(), bounds::kEntries, benchmark.name, "metrics");
    for (const auto& [name, figure] : benchmark.metrics) {
      checkText(name, bounds::kNameBytes, "a metric's name");
      if (std::abs(figure) > kLargestReportedFigure) throwImpossibleFigure(figure, name);
    }
  }
}

void normaliseRunFacts(Run& run) {
  checkText(run.commit, bounds::kLabelBytes, "the commit");
  checkText(run.toolchain, bounds::kLabelBytes, "the toolchain");
  checkText(run.unmetToolchain, bounds::kLabelBytes, "the toolchain");
  checkText(run.cacheDigest, bounds::kLabelBytes, "the cache's digest");
  for (std::string* text : {&run.branch, &run.machine.os, &run.machine.cpu}) {
    fitText(*text, bounds::kLabelBytes);
  }
  fitText(run.failure, bounds::kMessageBytes);
  checkFigure(run.machine.memoryBytes, "the machine");
  checkCount(run.dependencies.size(), bounds::kEntries, "the run", "dependencies");
  for (const auto& [name, revision] : run.dependencies) {
    checkText(name, bounds::kLabelBytes, "a dependency's name");
    checkText(revision, bounds::kNameBytes, "a dependency's revision");
  }
  checkCount(run.unbuiltSources.size(), bounds::kModules, "the run", "unbuilt sources");
  for (const auto& [path, hash] : run.unbuiltSources) {
    checkText(path, bounds::kNameBytes, "a source's path");
    checkText(hash, bounds::kLabelBytes, "a source's hash");
  }
  checkCount(run.recordedLongestPath.size(), bounds::kModules, "the longest path", "modules");
  for (const std::string& module : run.recordedLongestPath) checkModuleName(module);
}

void checkReruns(const std::vector<Rerun>& reruns) {
  checkCount(reruns.size(), bounds::kSecondLooks, "the run", "reruns");
  std::unordered_set<std::string_view> modules;
  for (const Rerun& rerun : reruns) {
    checkModuleName(rerun.module);
    checkListedOnce(modules, rerun.module, "`reruns`");
    for (const auto* side : {&rerun.base, &rerun.head}) {
      checkCount(side->size(), bounds::kSamples, rerun.module, "samples");
      for (const Usage& usage : *side) {
        const Figures figures = usage.figures();
        for (const MetricRow& row : kMetrics) checkFigure(figures[row.metric], rerun.module);
      }
    }
  }
}

// These two return about how many bytes of JSON the details take.
size_t normaliseDetails(Breakdown& breakdown) {
  constexpr size_t kBytesPerItem = 100;
  size_t bytes = 0;
  for (TracedStep& step : breakdown.steps) {
    fitName(step.activity);
    fitText(step.text, bounds::kLabelBytes);
    fitText(step.goalCase, bounds::kLabelBytes);
    checkFigure(step.cost, breakdown.declaration);
    for (const int place : {step.firstLine, step.lastLine, step.column}) {
      checkFigure(place, breakdown.declaration);
    }
    bytes += kBytesPerItem + step.activity.size() + step.text.size() + step.goalCase.size();
  }
  for (ConstantCount& constant : breakdown.constants) {
    fitName(constant.name);
    fitText(constant.module, bounds::kLabelBytes);
    for (const double count : {constant.count, constant.applied}) checkFigure(count, constant.name);
    bytes += kBytesPerItem + constant.name.size() + constant.module.size();
  }
  return bytes;
}

size_t normaliseDetails(DeepTrace& trace) {
  size_t bytes = 0;
  for (std::string* source : {&trace.baseSource, &trace.headSource}) {
    if (source->size() > bounds::kSourceBytes) source->clear();
    bytes += source->size();
  }
  for (auto* side : {&trace.base, &trace.head}) {
    for (Breakdown& breakdown : *side) bytes += normaliseDetails(breakdown);
  }
  normaliseNamedFigures(trace.baseCategorySeconds, trace.module, "categories");
  normaliseNamedFigures(trace.headCategorySeconds, trace.module, "categories");
  checkCount(trace.trials.size(), bounds::kEntries, trace.module, "trials");
  for (Trial& trial : trace.trials) {
    fitName(trial.declaration);
    fitName(trial.constant);
    checkFigure(trial.heartbeatsWith, trial.constant);
    checkFigure(trial.heartbeatsWithout, trial.constant);
  }
  return bytes;
}

void dropDetails(DeepTrace& trace) {
  trace.depth = TraceDepth::activities;
  trace.baseSource = trace.headSource = "";
  for (auto* side : {&trace.base, &trace.head}) {
    for (Breakdown& breakdown : *side) breakdown = {breakdown.declaration, breakdown.activities};
  }
}

void normaliseTraces(std::vector<DeepTrace>& traces) {
  checkCount(traces.size(), bounds::kSecondLooks, "the run", "traces");
  std::map<Clock, std::unordered_set<std::string_view>> modules;
  size_t room = bounds::kTraceDetailBytes;
  for (DeepTrace& trace : traces) {
    checkModuleName(trace.module);
    checkListedOnce(modules[trace.clock], trace.module, "`traces`");
    for (auto* side : {&trace.base, &trace.head}) {
      checkCount(side->size(), bounds::kDeclarationsInModule, trace.module, "traced declarations");
      for (Breakdown& breakdown : *side) {
        fitName(breakdown.declaration);
        normaliseNamedFigures(breakdown.activities, trace.module, "activities in a declaration");
      }
    }
    if (const size_t bytes = normaliseDetails(trace); bytes <= room) {
      room -= bytes;
    } else {
      dropDetails(trace);
    }
  }
}

}  // namespace

void normalise(Run& run) {
  std::ranges::sort(run.modules, {}, &Module::name);
  const auto repeated = std::ranges::adjacent_find(run.modules, {}, &Module::name);
  if (repeated != run.modules.end()) {
    throw InputError(fmt::format("the module {} is listed twice", shorten(repeated->name, 200)));
  }
  bounds::Tally tally;
  for (Module& module : run.modules) {
    normaliseModule(module);
    tally.add(module);
    if (module.status == ModuleStatus::failed && run.failure.empty()) {
      run.failure = module.name + " failed to build.";
    }
  }
  normaliseRunFacts(run);
  normaliseBenchmarks(run.benchmarks);
  importGraphOf(run);
}

void normalise(Artifact& artifact) {
  normalise(artifact.run);
  Evidence& evidence = artifact.evidence;
  checkText(evidence.base, bounds::kLabelBytes, "the base commit");
  checkReruns(evidence.reruns);
  normaliseTraces(evidence.traces);
  for (const auto& [name, seconds] : evidence.baseBenchmarkSeconds) checkSamples(seconds, name);
}

}  // namespace benchwarmer
