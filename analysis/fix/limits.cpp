#include "analysis/fix/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "analysis/formats/source_tokens.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

// A report gives notice of a proof that is past half of its limit.
constexpr double kLimitMargin = 2;
constexpr double kDefaultInstanceLimit = 20'000;

struct LimitSetting {
  std::string_view text;  // From `set_option` to the number, or to `in`.
  std::string_view number;
  double value = 0;
  bool isOfInstances = false;
  bool isOfOneCommand = false;
};

std::vector<LimitSetting> limitSettingsIn(std::string_view source) {
  std::vector<LimitSetting> settings;
  SourceTokens tokens(source);
  for (std::string_view token; !(token = tokens.next()).empty();) {
    const std::string_view option = token == "set_option" ? tokens.next() : "";
    if (option != "maxHeartbeats" && option != "synthInstance.maxHeartbeats") continue;
    const std::string_view number = tokens.next();
    const std::optional<double> value = parseNumber(replaceAll(number, "_", ""));
    const bool isOfOneCommand = tokens.peek() == "in" && !tokens.next().empty();
    if (!value) continue;
    settings.push_back({{token.data(), tokens.rest().data()},
                        number,
                        *value,
                        option != "maxHeartbeats",
                        isOfOneCommand});
  }
  return settings;
}

// It errs towards too many, which can only keep a limit higher.
std::vector<const Declaration*> coveredBy(const LimitSetting& setting, int line,
                                          const Module& module, const SourceText& source) {
  std::vector<const Declaration*> covered;
  for (const Declaration& declaration : module.declarations) {
    if (std::max(declaration.line, declaration.endLine) >= line) covered.push_back(&declaration);
  }
  std::ranges::stable_sort(covered, {}, &Declaration::line);
  // A file's `open`s or `variable`s are one entry, which spans other declarations.
  std::erase_if(covered, [&](const Declaration* declaration) {
    return declaration->kind == DeclarationKind::command && declaration->line < line;
  });
  if (setting.isOfOneCommand && !covered.empty()) {
    // The members of a `mutual` block share the command.
    const size_t start = setting.text.data() - source.text().data();
    const bool isMutual =
        source.between(start, source.startOf(covered[0]->line + 1)).find("mutual") !=
        std::string_view::npos;
    if (!isMutual) covered.resize(1);
  } else if (!setting.isOfInstances) {
    std::erase_if(covered, [&](const Declaration* declaration) {
      return declaration->maxHeartbeats != setting.value;
    });
  }
  return covered;
}

Edit removeSetting(const LimitSetting& setting, const SourceText& source) {
  const size_t start = setting.text.data() - source.text().data();
  const size_t stop = start + setting.text.size();
  const int line = source.lineAt(start);
  if (trim(source.lineText(line)) == setting.text) {
    return source.replace(source.startOf(line), source.startOf(line + 1), "");
  }
  return source.replace(start, std::min(source.text().find_first_not_of(' ', stop), stop + 1), "");
}

std::optional<Edit> relaxSetting(const LimitSetting& setting, double needed, double outer,
                                 const SourceText& source) {
  const std::string use =
      fmt::format("At most {} heartbeats are used", report::formatCount(needed));
  if (needed * kLimitMargin <= outer) {
    Edit edit = removeSetting(setting, source);
    edit.reason =
        fmt::format("{}, so the usual limit of {} is enough.", use, report::formatCount(outer));
    return edit;
  }
  const double lower = std::ceil(needed * kLimitMargin / outer) * outer;
  if (setting.value != 0 && lower > setting.value / 2) return std::nullopt;
  const size_t start = setting.number.data() - source.text().data();
  Edit edit = source.replace(start, start + setting.number.size(), fmt::format("{:.0f}", lower));
  edit.reason = fmt::format("{}, so a limit of {} is enough.", use, report::formatCount(lower));
  return edit;
}

}  // namespace

std::vector<Proposal> proposeLimits(const Module& module, const SourceText& source,
                                    double projectLimit) {
  std::vector<Proposal> proposals;
  for (const LimitSetting& setting : limitSettingsIn(source.text())) {
    const size_t start = setting.text.data() - source.text().data();
    const int line = source.lineAt(start);
    const double outer =
        setting.isOfInstances
            ? kDefaultInstanceLimit
            : lean::readLimits(source.between(0, start), projectLimit).rbegin()->second;
    const std::vector<const Declaration*> covered = coveredBy(setting, line, module, source);
    // A limit below the usual one is there to guard something.
    if (outer == 0 || (setting.value != 0 && setting.value <= outer) || covered.empty()) continue;
    double needed = 0;
    int lastLine = line;
    for (const Declaration* declaration : covered) {
      // Without a figure for its tasks, their sum is a bound.
      const double largest = declaration->largestTaskHeartbeats;
      needed = std::max(needed, largest > 0 ? largest : declaration->heartbeats.value_or(0));
      lastLine = std::max(lastLine, declaration->endLine);
    }
    std::optional<Edit> edit = relaxSetting(setting, needed, outer, source);
    if (!edit) continue;
    edit->kind = EditKind::limit;
    if (setting.isOfOneCommand) edit->declaration = covered[0]->name;
    proposals.push_back({*std::move(edit), module.name, line, lastLine});
  }
  return proposals;
}

}  // namespace benchwarmer::fix
