#include "analysis/fix/remedies_json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/fix/patch.hpp"
#include "analysis/model/bounds.hpp"
#include "analysis/report/printable.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

constexpr std::string_view kRemediesSchema = "benchwarmer.fix/v1";
constexpr std::array<std::string_view, 4> kEditKindNames{"imports", "proof", "regression", "limit"};
constexpr size_t kMaxEditLines = 200;
constexpr size_t kMaxNotes = 20;
constexpr int kMaxLineNumber = 10'000'000;

void writeSaving(json::Writer& out, std::string_view key, const Saving& saving) {
  out.key(key).beginObject();
  out.field("heartbeats_before", saving.heartbeatsBefore);
  out.field("heartbeats_after", saving.heartbeatsAfter);
  out.field("path_seconds", saving.pathSeconds).field("rebuild_seconds", saving.rebuildSeconds);
  out.field("loaded_modules", saving.loadedModules).endObject();
}

double readFigure(json::View figure, double most = 1e15) {
  const double value = figure.numberOr(0);
  if (std::abs(value) > most) throw InputError(fmt::format("the figure {} is too large", value));
  return value;
}

int readWhole(json::View figure) {
  return static_cast<int>(readFigure(figure, 1e9));
}

Saving readSaving(json::View object) {
  Saving saving{.pathSeconds = readFigure(object["path_seconds"]),
                .rebuildSeconds = readFigure(object["rebuild_seconds"]),
                .loadedModules = readWhole(object["loaded_modules"])};
  if (object["heartbeats_before"] && object["heartbeats_after"]) {
    saving.heartbeatsBefore = readFigure(object["heartbeats_before"]);
    saving.heartbeatsAfter = readFigure(object["heartbeats_after"]);
  }
  return saving;
}

Edit readEdit(json::View object) {
  const auto kind = std::ranges::find(kEditKindNames, object["kind"].view());
  if (kind == kEditKindNames.end()) {
    throw InputError(fmt::format(R"(no edit is of kind "{}")", shorten(object["kind"].view(), 40)));
  }
  Edit edit{.kind = static_cast<EditKind>(kind - kEditKindNames.begin()),
            .path = object["path"].string(),
            .line = readWhole(object["line"]),
            .original = linesOf(object["original"].view()),
            .replacement = linesOf(object["replacement"].view()),
            .above = linesOf(object["above"].stringOr()),
            .below = linesOf(object["below"].stringOr()),
            .declaration = shorten(object["declaration"].stringOr(), bounds::kNameBytes),
            .reason = shorten(object["reason"].stringOr(), bounds::kNameBytes),
            .saving = readSaving(object["saving"])};
  checkEdit(edit);
  return edit;
}

bool isLeanSourcePath(const std::string& path) {
  const std::vector<std::string_view> parts = split(path, '/');
  const auto leadsAstray = [](std::string_view part) {
    return part.empty() || part.starts_with('.');
  };
  return path.ends_with(".lean") && parts.back() != "lakefile.lean" &&
         std::ranges::none_of(parts, leadsAstray) && report::printable(path) == path;
}

// A line that is too long, or that would look other than it is, does not come out the same.
bool showsAsItIs(std::string_view line) {
  line.remove_suffix(line.ends_with("\r\n") ? 2 : line.ends_with('\n') ? 1 : 0);
  const std::string spaced = replaceAll(line, "\t", " ");
  return report::printable(spaced, true) == spaced;
}

}  // namespace

std::string toJson(const Remedies& remedies) {
  json::Writer out;
  out.beginObject().field("schema", kRemediesSchema).field("commit", remedies.commit);
  out.objects("edits", remedies.edits, [&](const Edit& edit) {
    out.field("kind", kEditKindNames.at(static_cast<size_t>(edit.kind)));
    out.field("path", edit.path).field("line", edit.line);
    out.field("original", textOf(edit.original)).field("replacement", textOf(edit.replacement));
    out.field("above", textOf(edit.above)).field("below", textOf(edit.below));
    out.field("declaration", edit.declaration).field("reason", edit.reason);
    writeSaving(out, "saving", edit.saving);
  });
  writeSaving(out, "total", remedies.total);
  out.field("rebuilt_modules", remedies.rebuiltModules).field("seconds", remedies.seconds);
  out.field("notes", remedies.notes).field("failure", remedies.failure);
  return out.field("patch", toPatch(remedies.edits)).endObject().str();
}

void checkEdit(const Edit& edit) {
  const auto require = [&](bool holds, std::string_view fault) {
    if (holds) return;
    throw InputError(fmt::format("the edit to {} {}", shorten(edit.path, 200), fault));
  };
  require(isLeanSourcePath(edit.path), "is not to a Lean source file of the repository");
  require(
      edit.line > std::ssize(edit.above) && edit.line < kMaxLineNumber && !edit.original.empty(),
      "names no lines of the file");
  for (const Lines* lines : {&edit.original, &edit.replacement, &edit.above, &edit.below}) {
    require(lines->size() <= kMaxEditLines, fmt::format("has over {} lines", kMaxEditLines));
    require(std::ranges::all_of(*lines, showsAsItIs), "has a line that cannot be shown as it is");
  }
  const auto isOpen = [](const Lines& lines) {
    return !lines.empty() && !lines.back().ends_with('\n');
  };
  require(!isOpen(edit.above) &&
              (edit.below.empty() || (!isOpen(edit.original) && !isOpen(edit.replacement))),
          "would join two lines");
}

Remedies readRemedies(std::string_view text) {
  bounds::checkCount(text.size(), kMaxRemediesBytes, kRemediesFile, "bytes");
  const json::Document document(text);
  if (document["schema"].stringOr() != kRemediesSchema) {
    throw InputError(
        fmt::format(R"({} is not of the schema "{}")", kRemediesFile, kRemediesSchema));
  }
  Remedies remedies{.commit = shorten(document["commit"].stringOr(), bounds::kLabelBytes),
                    .total = readSaving(document["total"]),
                    .rebuiltModules = std::max(readWhole(document["rebuilt_modules"]), 0),
                    .seconds = readFigure(document["seconds"]),
                    .failure = shorten(document["failure"].stringOr(), bounds::kMessageBytes)};
  for (const json::View object : document["edits"].items()) {
    bounds::checkCount(remedies.edits.size() + 1, kMaxEdits, kRemediesFile, "edits");
    Edit edit = readEdit(object);
    if (std::ranges::any_of(remedies.edits, [&](const Edit& old) { return overlap(old, edit); })) {
      throw InputError(fmt::format("two edits share line {} of {}", edit.line, edit.path));
    }
    remedies.edits.push_back(std::move(edit));
  }
  for (const json::View note : document["notes"].items()) {
    bounds::checkCount(remedies.notes.size() + 1, kMaxNotes, kRemediesFile, "notes");
    remedies.notes.push_back(shorten(note.view(), bounds::kNameBytes));
  }
  return remedies;
}

}  // namespace benchwarmer::fix
