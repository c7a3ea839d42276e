#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/comparison/notices.hpp"
#include "analysis/report/constants.hpp"
#include "analysis/report/findings.hpp"
#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"

namespace benchwarmer::report {
namespace {

// "`grind` at line 212 (case `succ`): 94%".
Text textOfActivity(const Cause& cause, const Links& links) {
  Text text{code(cause.label())};
  if (const SourceRange& step = cause.step; step.firstLine > 0) {
    append(text, {" at ", link(fmt::format("line {}", step.firstLine),
                               sourceUrl(links.source, step.path, step.firstLine))});
  }
  if (!cause.goalCase.empty()) append(text, {" (case ", code(cause.goalCase), ")"});
  text.emplace_back(": " + formatShare(cause.share));
  if (!cause.solver.empty()) append(text, {" (mostly its ", code(cause.solver), ")"});
  return text;
}

Text textOfCauses(const Finding& finding, const Links& links) {
  constexpr size_t kMostNamed = 5;
  Text text;
  for (size_t i = 0; i < std::min(finding.causes.size(), kMostNamed); ++i) {
    const Cause& cause = finding.causes[i];
    const bool toldAsCulprit = cause.activity.empty() && finding.culprit() != nullptr;
    if (cause.activity == kLinterActivity || toldAsCulprit) continue;
    const SourceRange& range = cause.range;
    if (i > 0) text.emplace_back(", ");
    if (cause.activity != kImportActivity) {
      append(text, textOfActivity(cause, links));
      continue;
    }
    if (i == 0) text.emplace_back(finding.isWorse() ? "Added " : "Removed ");
    append(text, {code(cause.label(), sourceUrl(links.source, range.path, range.firstLine)),
                  " in " + range.path});
  }
  if (finding.causes.size() > kMostNamed) {
    text.emplace_back(fmt::format(" and {} more", finding.causes.size() - kMostNamed));
  }
  return text;
}

// "The new simp lemma `weight_small` is tried 8,210 times and never applies".
Text textOfConstant(const Cause& cause, const Links& links) {
  if (cause.blame == Blame::none && !cause.counts) return {};
  const Text name =
      constantAt(cause.constant, cause.range, cause.counts ? cause.counts->module : "", links);
  Text text;
  if (!cause.counts || cause.counts->count == cause.baseCount) {
    text = {cause.edit == ConstantEdit::removed ? "After the removal of " : "After the change to "};
    append(text, name);
  } else {
    constexpr std::array kAdjectives{"", "new ", "edited ", "removed "};
    const ConstantCount& counts = *cause.counts;
    if (counts.role != ConstantRole::caseSplit) {
      text = {fmt::format("The {}{} ", kAdjectives.at(static_cast<size_t>(cause.edit)),
                          nounOf(counts.role))};
    }
    append(text, name);
    text.emplace_back(" is " + describeCount(counts));
    if (cause.baseCount > 0) {
      text.emplace_back(fmt::format(" (before: {})", formatCount(cause.baseCount)));
    }
  }
  if (cause.blame == Blame::trial) {
    text.emplace_back(fmt::format(". Switching it off saves {} of the heartbeats",
                                  formatShare(cause.trialSaving)));
  }
  return text;
}

Text textOfEdits(const Finding& finding) {
  Text text;
  const Cause* culprit = finding.culprit();
  if (culprit != nullptr && culprit->edit != ConstantEdit::none) return text;
  const std::vector<std::string>& edits = finding.afterEditsTo;
  for (const std::string& edit : edits) {
    text.emplace_back(!text.empty()       ? (&edit == &edits.back() ? " and " : ", ")
                      : edits.size() == 1 ? "After the edit to "
                                          : "After the edits to ");
    text.push_back(code(edit));
  }
  return text;
}

Text textOfDoubt(const Finding& finding) {
  if (!finding.isUnexplained) return {};
  Text text{"Which part of the change did it is not known"};
  for (const std::string& name : finding.candidates) {
    const bool isFirst = &name == &finding.candidates.front();
    append(text, {isFirst ? "; it may be " : " or ", code(name)});
  }
  return text;
}

std::string howItWasMeasured(const Finding& finding) {
  if (finding.metric == Metric::heartbeats || finding.scope == Finding::Scope::path) return "";
  if (finding.scope == Finding::Scope::benchmark) return "The best samples of each side";
  const std::string label(rowOf(finding.metric).label);
  if (finding.scope != Finding::Scope::imports) return label + ", confirmed by reruns";
  return finding.metric == Metric::wallSeconds ? "" : label;
}

}  // namespace

Text explanationOf(const Finding& finding, const Links& links, bool tellsHow) {
  Text text;
  const auto addSentence = [&](const Text& sentence) {
    if (sentence.empty() || sentence.front().text.empty()) return;
    if (!text.empty()) text.emplace_back(". ");
    append(text, sentence);
  };
  const Text constant =
      finding.causes.empty() ? Text() : textOfConstant(finding.causes.front(), links);
  if (finding.culprit() != nullptr) addSentence(constant);
  addSentence(textOfCauses(finding, links));
  if (finding.culprit() == nullptr) addSentence(constant);
  addSentence(textOfEdits(finding));
  addSentence(textOfDoubt(finding));
  if (std::abs(finding.codeChange) >= std::abs(finding.head - finding.base) / 10) {
    addSentence({fmt::format("The edit to its text accounts for about {}",
                             formatWithUnit(finding.metric, std::abs(finding.codeChange)))});
  }
  if (finding.limitShare > kWorryingLimitShare) {
    addSentence({"Now at " + formatShare(std::min(finding.limitShare, 1.0)) + " of ",
                 code("maxHeartbeats")});
  }
  if (tellsHow) addSentence({howItWasMeasured(finding)});
  return text;
}

}  // namespace benchwarmer::report
