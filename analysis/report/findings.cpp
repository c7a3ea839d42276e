#include "analysis/report/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/comparison/notices.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::report {
namespace {

using Scope = Finding::Scope;

Text subjectOfDeclaration(const Finding& finding, const Links& links) {
  Text text = declarationAt(finding.where, links);
  if (!finding.formerName.empty()) append(text, {", formerly ", code(finding.formerName)});
  if (finding.helpers > 0) text.emplace_back(", with " + counted(finding.helpers, "helper"));
  return text;
}

Text subjectOfSpread(const Finding& finding, const Links& links) {
  Text text{countAffected(finding)};
  if (finding.affectedDeclarations > 0 && finding.affectedModules > 1) {
    text.emplace_back(" in " + counted(finding.affectedModules, "module"));
  }
  if (finding.parts.empty()) return text;
  text.emplace_back(", most of all ");
  append(text, declarationAt(finding.parts.front().where, links));
  return text;
}

// A table of nothing but heartbeats names the unit once.
struct FigureColumns {
  bool allHeartbeats = false;

  std::vector<Column> after(const char* first) const {
    return {{first},
            {allHeartbeats ? "Heartbeats before" : "Before", true},
            {"After", true},
            {"Change", true}};
  }
  Row row(Text subject, Metric metric, double base, double head) const {
    const auto figure = [&](double value) {
      return Text{allHeartbeats ? formatCount(value) : formatWithUnit(metric, value)};
    };
    const auto style = head > base ? Span::Style::worse : Span::Style::better;
    return {std::move(subject),
            figure(base),
            figure(head),
            {{describeChange(metric, base, head), style}}};
  }
};

FigureColumns columnsFor(const std::vector<Finding>& findings) {
  return {std::ranges::all_of(
      findings, [](const Finding& finding) { return finding.metric == Metric::heartbeats; })};
}

}  // namespace

Text subjectOf(const Finding& finding, const Links& links) {
  const Span place = placeOf(finding.where, links);
  switch (finding.scope) {
    case Scope::module:
      return {"The module ", place};
    case Scope::spread:
      return subjectOfSpread(finding, links);
    case Scope::benchmark:
      return {"The benchmark ", place};
    case Scope::imports:
      return {"Loading the imports of " + counted(finding.affectedModules, "module")};
    case Scope::linter:
      return {"The linter ", place, ", in " + counted(finding.affectedModules, "module")};
    case Scope::path:
      return {"The longest build path"};
    case Scope::declaration:
      break;
  }
  return subjectOfDeclaration(finding, links);
}

std::string withoutStyles(const Text& text) {
  std::string plain;
  for (const Span& span : text) plain += span.text;
  return plain;
}

std::string countAffected(const Finding& spread) {
  if (spread.affectedDeclarations == 0) return counted(spread.affectedModules, "module");
  return counted(spread.affectedDeclarations, spread.ofProofs ? "proof" : "declaration");
}

std::string describeChange(Metric metric, double base, double head) {
  constexpr double kLargestUsefulChange = 10;
  const double change = relativeChange(base, head);
  if (change < kLargestUsefulChange) return formatChange(change);
  return "+" + formatWithUnit(metric, head - base);
}

std::string describeHeartbeatChange(const Comparison& comparison) {
  constexpr double kSmallestShown = 0.0005;
  const double base = comparison.baseTotals.heartbeats.value_or(0);
  std::string change =
      describeChange(Metric::heartbeats, base, comparison.headTotals.heartbeats.value_or(0));
  const double newCode = comparison.newCodeHeartbeats;
  if (newCode < 1) return change;
  return fmt::format("{} (new code {})", change,
                     newCode < base * kSmallestShown
                         ? "+" + formatWithUnit(Metric::heartbeats, newCode)
                         : describeChange(Metric::heartbeats, base, base + newCode));
}

Table findingsTable(const Comparison& comparison, const std::vector<Finding>& findings,
                    const Options& options) {
  const FigureColumns figures = columnsFor(findings);
  Table table =
      tableOf(figures.after("What"), findings, options.maxRows, [&](const Finding& finding) {
        Text why =
            explanationOf(finding, options.links, comparison.costMetric == Metric::heartbeats);
        const std::string module = finding.moduleToTrace();
        if (!options.links.profiles.empty() && hasProfile(*comparison.evidence, module)) {
          if (!why.empty()) why.emplace_back(" · ");
          why.push_back(link("profile", options.links.profiles + percentEncode(module)));
        }
        Row row = figures.row(subjectOf(finding, options.links), finding.metric, finding.base,
                              finding.head);
        row.push_back(std::move(why));
        return row;
      });
  if (std::ranges::all_of(table.rows, [](const Row& row) { return row.back().empty(); })) {
    for (Row& row : table.rows) row.pop_back();
  } else {
    table.columns.push_back({"Why"});
  }
  return table;
}

Table hardestHitTable(const std::vector<Finding>& findings, const Options& options) {
  std::vector<std::pair<Metric, const FindingPart*>> parts;
  FigureColumns figures{true};
  for (const Finding& finding : findings) {
    if (finding.parts.size() < 2) continue;
    // The parts of a finding on imports are the heartbeats that rose with them.
    const Metric metric = finding.scope == Scope::imports ? Metric::heartbeats : finding.metric;
    figures.allHeartbeats = figures.allHeartbeats && metric == Metric::heartbeats;
    for (const FindingPart& part : finding.parts) parts.emplace_back(metric, &part);
  }
  return tableOf(figures.after("Where"), parts, options.maxRows, [&](const auto& entry) {
    const FindingPart& part = *entry.second;
    return figures.row(declarationAt(part.where, options.links), entry.first, part.base, part.head);
  });
}

std::string describeFinding(const Finding& finding) {
  const Text subject = finding.scope == Scope::declaration && finding.helpers == 0
                           ? Text{finding.where.declaration}
                           : subjectOf(finding, {});
  const std::string why = withoutStyles(explanationOf(finding, {}, false));
  return fmt::format("{}{} went from {} to {} ({}).{}", withoutStyles(subject),
                     withoutStyles(subject).find(", ") == std::string::npos ? "" : ",",
                     formatMetric(finding.metric, finding.base),
                     formatWithUnit(finding.metric, finding.head),
                     describeChange(finding.metric, finding.base, finding.head),
                     why.empty() ? "" : " " + why + ".");
}

Text noticeText(const Notice& notice, const Links& links) {
  const Span place = placeOf(notice.where, links);
  switch (notice.kind) {
    case Notice::Kind::dearDeclaration:
      return {"The new ", place, " adds " + formatWithUnit(Metric::heartbeats, notice.head)};
    case Notice::Kind::muchNewCode:
      return {"New code adds " + formatWithUnit(Metric::heartbeats, notice.head)};
    case Notice::Kind::raisedLimit:
      return {code("maxHeartbeats"),
              notice.head == 0 ? " was lifted for "
                               : fmt::format(" was raised from {} to {} for ",
                                             formatCount(notice.base), formatCount(notice.head)),
              place, notice.others > 0 ? " and " + counted(notice.others, "other") : ""};
    case Notice::Kind::nearLimit:
      return {place,
              notice.head < 1 ? " now uses " + formatShare(notice.head) + " of its "
                              : " is now close to its ",
              code("maxHeartbeats")};
    case Notice::Kind::unbuiltFile:
      return {code(notice.where.path, sourceUrl(links.source, notice.where.path, 0)),
              " was edited, but no measured target builds it"};
    case Notice::Kind::newSorry:
      break;
  }
  return {place, " now has a ", code("sorry")};
}

std::string describeNotice(const Notice& notice) {
  return withoutStyles(noticeText(notice, {})) + ".";
}

}  // namespace benchwarmer::report
