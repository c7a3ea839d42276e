#include "analysis/sharing/first_look_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/model/contents.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"
#include "analysis/sharing/first_look.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer::report {
namespace {

std::string titleOf(const Estimate& estimate) {
  if (!estimate.interval) return "⏳ First look, provisional: too few modules for an estimate";
  const auto change = [&](double head) {
    return formatChange(relativeChange(estimate.base, head));
  };
  return fmt::format("⏳ First look, provisional: build about {} (between {} and {})",
                     change(estimate.head), change(estimate.interval->low),
                     change(estimate.interval->high));
}

std::string whatWasMeasured(const FirstLook& look) {
  const auto sampled = std::ranges::count_if(look.downstream, &Downstream::sampled);
  const auto users = std::ranges::count_if(
      look.downstream, [](const Downstream& entry) { return entry.sampled && entry.usesChange; });
  return fmt::format(
      "This is not a verdict. So far, the edited modules have been measured, and {} of the {} "
      "downstream of them{}. The exact report will replace it.",
      sampled, counted(look.downstream.size(), "module"),
      users == 0 ? "" : fmt::format(", including {} that use what changed", users));
}

}  // namespace

bool hasFirstLook(const Run& base, const FirstLook& look) {
  return compareRuns(base, look.run).comparable && contentsOf(base).heartbeats;
}

Document describeFirstLook(const Run& base, const FirstLook& look, const Thresholds& thresholds,
                           const Options& options) {
  const Estimate estimate = estimateTotal(base, look);
  Section opening{.blocks = {Paragraph{{whatWasMeasured(look)}}}};
  if (estimate.interval) {
    opening.blocks.emplace_back(Table{
        {{""}, {"Base", true}, {"Estimate", true}, {"95% interval", true}},
        {{{"Heartbeats"},
          {formatCount(estimate.base)},
          {formatCount(estimate.head)},
          {formatCount(estimate.interval->low) + " to " + formatCount(estimate.interval->high)}}}});
  }
  Document document{titleOf(estimate), {std::move(opening)}};
  const Comparison comparison = compareRuns(base, look.run, kNoEvidence, thresholds);
  for (const auto& [title, findings] : {std::pair("Slower so far", &comparison.regressions),
                                        std::pair("Faster so far", &comparison.improvements)}) {
    if (findings->empty()) continue;
    document.sections.push_back({title, false, {findingsTable(comparison, *findings, options)}});
  }
  return document;
}

std::string firstLookToJson(const Run& base, const FirstLook& look) {
  const Estimate estimate = estimateTotal(base, look);
  json::Writer out;
  out.beginObject().field("schema", "benchwarmer.first-look/v1").field("provisional", true);
  out.field("headline", titleOf(estimate)).field("base_heartbeats", estimate.base);
  if (estimate.interval) {
    out.field("estimated_heartbeats", estimate.head);
    out.field("interval", std::vector{estimate.interval->low, estimate.interval->high});
  } else {
    out.key("estimated_heartbeats").null().key("interval").null();
  }
  out.objects("downstream", look.downstream, [&](const Downstream& entry) {
    out.field("module", entry.module).field("uses_change", entry.usesChange);
    out.field("sampled", entry.sampled);
  });
  return out.endObject().str();
}

}  // namespace benchwarmer::report
