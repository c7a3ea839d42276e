#include "bot/web/pages/source_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/query.hpp"
#include "bot/web/data/annotated_source.hpp"
#include "bot/web/pages/page_parts.hpp"
#include "bot/web/view/report_html.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kLinesOnAPage = 2000;
constexpr size_t kMaxLineBytes = 1000;
constexpr size_t kMaxStepsOnALine = 6;
constexpr size_t kLeadingLines = 8;
// Of the module's cost. A cheaper step is only counted in its line's figure.
constexpr double kLeastNamedShare = 0.001;

const char* nameOf(Clock clock) {
  return clock == Clock::heartbeats ? "heartbeats" : "seconds";
}

class SourceDrawing {
 public:
  SourceDrawing(const http::IncomingRequest& request, const DeepTrace& trace, bool againstBase)
      : request_(request),
        trace_(trace),
        compares_(againstBase && !trace.baseSource.empty()),
        source_(annotate(trace, compares_)) {
    for (const AnnotatedLine& line : source_.lines) {
      largest_ = std::max(largest_, std::abs(line.costs.change()));
    }
  }

  // Those that cost most, or that changed most.
  Html leadingLines() const {
    std::vector<const AnnotatedLine*> lines;
    for (const AnnotatedLine& line : source_.lines) {
      if (heatOf(line) > 0) lines.push_back(&line);
    }
    std::ranges::stable_sort(lines, std::greater(), [](const AnnotatedLine* line) {
      return std::abs(line->costs.change());
    });
    lines.resize(std::min(lines.size(), kLeadingLines));
    if (lines.empty()) return {};
    report::Table table{.columns = {{"Line", true}, {"Source"}, {unitTitle(), true}}};
    for (const AnnotatedLine* line : lines) {
      const bool removed = line->number.head == 0;
      const size_t row = line - source_.lines.data();
      const std::string url =
          row / kLinesOnAPage + 1 == page() ? "" : pageUrl(row / kLinesOnAPage + 1);
      table.rows.push_back(
          {{report::link(std::to_string(removed ? line->number.base : line->number.head),
                         url + "#" + anchorOf(*line)),
            removed ? " of the base" : ""},
           {report::code(shorten(trim(line->text), 120))},
           {compares_ ? changeOf(line->costs) : report::Span(figure(line->costs.head))}});
    }
    const char* title = compares_ ? "Lines that changed most" : "Dearest lines";
    return toHtml(report::Document{.sections = {{.title = title, .blocks = {table}}}});
  }

  Html listing() const {
    std::vector<Slots> rows;
    const size_t end = std::min(source_.lines.size(), page() * kLinesOnAPage);
    for (size_t row = (page() - 1) * kLinesOnAPage; row < end; ++row) {
      rows.push_back(lineSlots(source_.lines[row]));
    }
    Slots onNoLine = costSlots(source_.onNoLine);
    onNoLine.emplace_back("label", "On no line, or in steps too small to keep");
    Slots total = costSlots(source_.total);
    total.emplace_back("label", fmt::format("All {} that were traced", nameOf(trace_.clock)));
    return fill("source", {{"module", shorten(trace_.module, 300)},
                           {"compares", compares_},
                           {"unit", unitTitle()},
                           {"lines", std::move(rows)},
                           {"sums", std::vector<Slots>{onNoLine, total}},
                           {"previous", page() > 1 ? pageUrl(page() - 1) : ""},
                           {"next", end < source_.lines.size() ? pageUrl(page() + 1) : ""}});
  }

 private:
  // From `page`, or else the one that has the head's `line`.
  size_t page() const {
    if (const auto asked = countParameter(request_, "page")) return *asked;
    const auto wanted = static_cast<int>(countParameter(request_, "line").value_or(1));
    const auto found = std::ranges::find(
        source_.lines, wanted, [](const AnnotatedLine& line) { return line.number.head; });
    return found == source_.lines.end() ? 1 : (found - source_.lines.begin()) / kLinesOnAPage + 1;
  }

  std::string pageUrl(size_t number) const {
    return viewUrl(request_, "source",
                   {{"module", trace_.module},
                    {"clock", nameOf(trace_.clock)},
                    {"page", std::to_string(number)}});
  }

  static std::string anchorOf(const AnnotatedLine& line) {
    return line.number.head > 0 ? fmt::format("L{}", line.number.head)
                                : fmt::format("B{}", line.number.base);
  }

  std::string unitTitle() const {
    return trace_.clock == Clock::heartbeats ? "Heartbeats" : "Time";
  }

  std::string figure(double cost) const {
    return trace_.clock == Clock::heartbeats ? report::formatCount(cost)
                                             : report::formatSeconds(cost);
  }

  std::string figureIfAny(double cost) const {
    return figure(cost) == figure(0) ? "" : figure(cost);
  }

  bool isNotable(double cost) const {
    return !figureIfAny(cost).empty() &&
           cost >= kLeastNamedShare * std::max(source_.total.base, source_.total.head);
  }

  report::Span changeOf(const SideCosts& costs) const {
    using Style = report::Span::Style;
    const double size = std::abs(costs.change());
    if (!isNotable(size)) return "";
    return costs.change() > 0 ? report::Span("+" + figure(size), Style::worse)
                              : report::Span("-" + figure(size), Style::better);
  }

  // From 0 to 3.
  int heatOf(const AnnotatedLine& line) const {
    const double size = std::abs(line.costs.change());
    if (!isNotable(size) || size < largest_ / 50) return 0;
    return size < largest_ / 8 ? 1 : size < largest_ / 2 ? 2 : 3;
  }

  Slots costSlots(const SideCosts& costs) const {
    return {{"base", figureIfAny(costs.base)},
            {"head", figureIfAny(costs.head)},
            {"change", toHtml(report::Text{changeOf(costs)})}};
  }

  std::vector<Slots> stepSlots(const AnnotatedLine& line) const {
    const bool onBothSides = line.number.base > 0 && line.number.head > 0;
    std::vector<Slots> steps;
    for (const StepCosts& step : line.steps) {
      const auto [base, head] = step.costs;
      if (steps.size() == kMaxStepsOnALine || !isNotable(std::max(base, head))) break;
      const bool moved = onBothSides && isNotable(std::abs(head - base));
      steps.push_back({{"activity", shorten(step.activity, 60)},
                       {"was", moved ? figure(base) : ""},
                       {"cost", figure(line.number.head > 0 ? head : base)}});
    }
    return steps;
  }

  Slots lineSlots(const AnnotatedLine& line) const {
    const auto [base, head] = line.number;
    std::string look;
    if (compares_ && (base == 0 || head == 0)) look = base == 0 ? "added" : "removed";
    if (heatOf(line) > 0) {
      look += fmt::format(" heat{}{}", heatOf(line), line.costs.change() < 0 ? " fell" : "");
    }
    Slots slots = costSlots(line.costs);
    slots.insert(slots.end(), {{"id", anchorOf(line)},
                               {"class", look},
                               {"number", head > 0 ? std::to_string(head) : ""},
                               {"text", shorten(line.text, kMaxLineBytes)},
                               {"steps", stepSlots(line)}});
    return slots;
  }

  const http::IncomingRequest& request_;
  const DeepTrace& trace_;
  const bool compares_;
  const AnnotatedSource source_;
  double largest_ = 0;  // Of the lines' changes, which without a base are their costs.
};

}  // namespace

Html sourceView(const http::IncomingRequest& request, const Evidence& evidence, bool againstBase) {
  const std::vector<const DeepTrace*> traces = tracesWithSource(evidence);
  const auto isAskedFor = [&](const DeepTrace* trace) {
    const std::string& module = request.query("module");
    const std::string& clock = request.query("clock");
    return (module.empty() || module == trace->module) &&
           (clock.empty() || clock == nameOf(trace->clock));
  };
  const auto shown = std::ranges::find_if(traces, isAskedFor);
  if (shown == traces.end()) {
    throw http::Error(404, "This run has no trace of that module's lines.");
  }
  std::vector<Link> choices;
  choices.reserve(traces.size());
  for (const DeepTrace* trace : traces) {
    choices.push_back(
        {trace->module + (trace->clock == Clock::seconds ? " in seconds" : ""),
         viewUrl(request, "source", {{"module", trace->module}, {"clock", nameOf(trace->clock)}}),
         trace == *shown});
  }
  Html html = choices.size() > 1 ? fill("choices", {{"choices", linkSlots(choices)}}) : Html();
  const SourceDrawing drawing(request, **shown, againstBase);
  html += drawing.leadingLines();
  return html += drawing.listing();
}

Html tracedModulesCard(const http::IncomingRequest& request, const Evidence& evidence,
                       const report::Links& links) {
  report::Table table{.columns = {{"Module"}, {"Where its cost is"}}};
  std::set<std::string_view> listed;
  for (const DeepTrace& trace : evidence.traces) {
    const std::string& module = trace.module;
    if (!listed.insert(module).second) continue;
    const bool hasLines = hasTracedSource(evidence, module);
    const bool opensProfile = !links.profiles.empty() && hasProfile(evidence, module);
    const report::Text ways = linksInARow(
        {{"Line by line", hasLines ? viewUrl(request, "source", {{"module", module}}) : ""},
         {"Firefox Profiler", opensProfile ? links.profiles + percentEncode(module) : ""}});
    if (!ways.empty()) table.rows.push_back({{report::code(module)}, ways});
  }
  if (table.rows.empty()) return {};
  return toHtml(report::Document{.sections = {{.title = "Traced modules", .blocks = {table}}}});
}

}  // namespace benchwarmer::web
