#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/report/findings.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

std::string nameInTitle(std::string_view name) {
  constexpr size_t kLongestName = 80;
  return "`" + replaceAll(shorten(name, kLongestName), "`", "'") + "`";
}

// What some declarations, modules or benchmarks did: "got slower", "uses less memory".
std::string predicateOf(const Finding& finding, size_t count) {
  if (finding.metric != Metric::peakMemoryBytes) {
    return finding.isWorse() ? "got slower" : "got faster";
  }
  return fmt::format("use{} {} memory", count == 1 ? "s" : "", finding.isWorse() ? "more" : "less");
}

// What a cause does to `affected`: "slows 7 modules".
std::string effectOf(const Finding& finding, const std::string& affected, bool onePart = true) {
  const char* ending = onePart ? "s" : "";
  if (finding.metric == Metric::peakMemoryBytes) {
    return fmt::format("make{} {} use {} memory", ending, affected,
                       finding.isWorse() ? "more" : "less");
  }
  if (finding.isWorse()) return fmt::format("slow{} {}", ending, affected);
  return fmt::format("speed{} up {}", ending, affected);
}

std::string headlineOnImports(const Finding& finding) {
  const size_t count = finding.causes.size();
  const std::string imports = count == 1
                                  ? nameInTitle(finding.causes.front().label())
                                  : counted(count, finding.isWorse() ? "new import" : "import");
  const std::string subject = finding.isWorse() ? imports : "Dropping " + imports;
  const bool singular = count == 1 || !finding.isWorse();
  if (finding.scope == Finding::Scope::imports) {
    return subject + " " + effectOf(finding, counted(finding.affectedModules, "module"), singular);
  }
  return fmt::format("{} make{} the longest build path {} {}", subject, singular ? "s" : "",
                     formatShare(std::abs(finding.relativeChange())),
                     finding.isWorse() ? "longer" : "shorter");
}

std::string headlineOnLinter(const Finding& finding) {
  const std::string name = nameInTitle(finding.where.declaration);
  if (finding.base > 0 && finding.head > 0) {
    return "The linter " + name + " " + predicateOf(finding, 1);
  }
  return fmt::format("{} linter {} {}", finding.isWorse() ? "The new" : "Dropping the", name,
                     effectOf(finding, counted(finding.affectedModules, "module")));
}

std::string headlineOnCulprit(const Finding& finding) {
  const Cause& culprit = finding.causes.front();
  const Location& where = finding.where;
  const char* lead = culprit.edit == ConstantEdit::edited    ? "The change to "
                     : culprit.edit == ConstantEdit::removed ? "Removing "
                                                             : "";
  const std::string affected =
      finding.scope == Finding::Scope::spread
          ? countAffected(finding)
          : nameInTitle(where.declaration.empty() ? where.module : where.declaration);
  return lead + nameInTitle(culprit.constant) + " " + effectOf(finding, affected);
}

// The first finding, with those of its own kind. `told` becomes how many that is.
std::string headlineOnFirst(const std::vector<Finding>& findings, size_t& told) {
  using Scope = Finding::Scope;
  const Finding& first = findings.front();
  told = 1;
  if (first.scope == Scope::imports || first.scope == Scope::path) return headlineOnImports(first);
  if (first.scope == Scope::linter) return headlineOnLinter(first);
  if (first.culprit() != nullptr) return headlineOnCulprit(first);
  if (first.scope == Scope::spread) {
    if (first.afterEditsTo.size() != 1) return countAffected(first) + " " + predicateOf(first, 2);
    return fmt::format("The edit to {} {}", nameInTitle(first.afterEditsTo.front()),
                       effectOf(first, countAffected(first)));
  }
  bool allProofs = true;
  told = std::ranges::count_if(findings, [&](const Finding& other) {
    const bool alike = other.scope == first.scope && (other.metric == Metric::peakMemoryBytes) ==
                                                         (first.metric == Metric::peakMemoryBytes);
    allProofs = allProofs && (!alike || other.ofProofs);
    return alike;
  });
  const char* noun = first.scope == Scope::module      ? "module"
                     : first.scope == Scope::benchmark ? "benchmark"
                     : allProofs                       ? "proof"
                                                       : "declaration";
  return fmt::format(
      "{} {}{} {}", counted(told, noun), predicateOf(first, told),
      told == 1 ? ":" : ", most of all",
      nameInTitle(first.scope == Scope::module ? first.where.module : first.where.declaration));
}

std::string andMore(size_t count, std::string_view noun) {
  return count == 0 ? "" : ", and " + counted(count, fmt::format("more {}", noun));
}

std::string headlineOnFindings(const std::vector<Finding>& findings, std::string_view noun) {
  size_t told = 0;
  const std::string first = headlineOnFirst(findings, told);
  return first + andMore(findings.size() - told, noun);
}

std::string headlineOnNotices(const std::vector<Notice>& notices) {
  std::string line;
  for (const Span& span : noticeText(notices.front(), {})) {
    line += span.style == Span::Style::code ? nameInTitle(span.text) : span.text;
  }
  return line + andMore(notices.size() - 1, "notice");
}

std::string netChangeOf(const Comparison& comparison) {
  const double seconds = comparison.baseTotals.wallSeconds.value_or(0);
  const std::string time =
      describeChange(Metric::wallSeconds, seconds, seconds + comparison.buildSecondsChange);
  if (comparison.costMetric != Metric::heartbeats) return "build " + time;
  // Heartbeats alone would deny a change that only time shows.
  const auto& findings =
      comparison.regressions.empty() ? comparison.improvements : comparison.regressions;
  const bool inTime = std::ranges::any_of(findings, [](const Finding& finding) {
    return finding.scope != Finding::Scope::benchmark &&
           (finding.metric == Metric::wallSeconds || finding.metric == Metric::cpuSeconds);
  });
  const bool isWhole = comparison.head->modulesLeftOut == 0;
  const std::string ofTime = isWhole ? "build time " : "time of the modules reached ";
  const char* ofHeartbeats = isWhole ? "build " : "the modules reached ";
  return (inTime ? ofTime + time + ", heartbeats " : ofHeartbeats) +
         describeHeartbeatChange(comparison);
}

}  // namespace

std::string headlineOf(const Comparison& comparison) {
  const bool improved = comparison.verdict == Verdict::improved;
  std::vector<std::string> parts;
  if (comparison.verdict == Verdict::incomplete) {
    constexpr size_t kLongestSummary = 120;
    parts = {"🟡 No verdict: " + shorten(comparison.gaps.front().summary, kLongestSummary)};
  } else if (comparison.verdict == Verdict::regressed) {
    parts = {"🔴 " + headlineOnFindings(comparison.regressions, "regression")};
    if (!comparison.notices.empty()) parts.push_back(headlineOnNotices(comparison.notices));
  } else if (!comparison.notices.empty()) {
    parts = {"🟠 " + headlineOnNotices(comparison.notices)};
    if (improved) parts.push_back(headlineOnFindings(comparison.improvements, "gain"));
  } else {
    parts = {"🟢 " + (improved ? headlineOnFindings(comparison.improvements, "gain")
                                 : "Nothing got slower")};
  }
  if (comparison.comparable) parts.push_back(netChangeOf(comparison));
  return fmt::to_string(fmt::join(parts, " · "));
}

}  // namespace benchwarmer::report
