#include "analysis/fix/remedies_report.hpp"

#include <fmt/format.h>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"

namespace benchwarmer::fix {
namespace {

using namespace report;

// Empty if it saves nothing, as with a limit.
std::string describeSaving(const Saving& saving) {
  constexpr double kLeastSeconds = 0.01;
  std::vector<std::string> parts;
  if (saving.heartbeats() >= 1 && saving.heartbeatsBefore.value_or(0) > 0) {
    parts.push_back(fmt::format("{} heartbeats ({})", formatCount(saving.heartbeats()),
                                formatShare(saving.heartbeats() / *saving.heartbeatsBefore)));
  }
  if (saving.pathSeconds >= kLeastSeconds) {
    parts.push_back(formatSeconds(saving.pathSeconds) + " on the longest path");
  }
  if (saving.rebuildSeconds >= kLeastSeconds) {
    parts.push_back(formatSeconds(saving.rebuildSeconds) + " in the mean rebuild");
  }
  if (saving.loadedModules > 0) parts.push_back(counted(saving.loadedModules, "module load"));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string titleOf(const Remedies& remedies) {
  if (!remedies.failure.empty()) return "No edit could be tried";
  if (remedies.edits.empty()) return "Found no edit that is worth making";
  const std::string saved = describeSaving(remedies.total);
  const std::string edits = counted(remedies.edits.size(), "edit");
  if (saved.empty()) return "Found " + edits;
  return fmt::format("{} {} {}", edits, remedies.edits.size() == 1 ? "saves" : "save", saved);
}

Paragraph describeCheck(const Remedies& remedies) {
  const std::string time = fmt::format("This took {}.", formatSeconds(remedies.seconds));
  if (remedies.edits.empty()) return {{time}};
  return {{fmt::format(
      "The patch was built with all that is downstream of it, which rebuilt {}. No statement or "
      "definition changed, and there is no new axiom or warning. The project's heartbeats went "
      "from {} to {}. {}",
      counted(remedies.rebuiltModules, "module"), formatCount(remedies.total.heartbeatsBefore),
      formatCount(remedies.total.heartbeatsAfter), time)}};
}

}  // namespace

Document describeRemedies(const Remedies& remedies, const Options& options) {
  Section section;
  if (!remedies.failure.empty()) {
    section.blocks.emplace_back(Verbatim{remedies.failure});
    return {titleOf(remedies), {section}};
  }
  section.blocks.emplace_back(describeCheck(remedies));
  const auto rowFor = [&](const Edit& edit) {
    const std::string place = fmt::format("{}:{}", edit.path, edit.line);
    return Row{{code(place, sourceUrl(options.links.source, edit.path, edit.line))},
               {edit.declaration.empty() ? Span("") : code(edit.declaration)},
               {describeSaving(edit.saving)},
               titleText(edit.reason)};
  };
  addTable(section, tableOf({{"Where"}, {"Declaration"}, {"Saves"}, {"Edit"}}, remedies.edits,
                            options.maxRows, rowFor));
  for (const std::string& note : remedies.notes) {
    section.blocks.emplace_back(Paragraph{titleText(note)});
  }
  return {titleOf(remedies), {section}};
}

Text describeEdit(const Edit& edit) {
  Text text = titleText(edit.reason);
  const std::string saved = describeSaving(edit.saving);
  if (saved.empty()) return text;
  text.emplace_back(" This saves " + saved);
  if (!edit.declaration.empty()) append(text, {" in ", code(edit.declaration)});
  text.emplace_back(".");
  return text;
}

}  // namespace benchwarmer::fix
