#include "analysis/fix/patch.hpp"

#include <fmt/format.h>

#include <map>

#include "analysis/support/text.hpp"

namespace benchwarmer::fix {
namespace {

// What a patch says at one line of the old file.
struct PatchRow {
  std::string text;
  int newLines = 0;
};
using PatchRows = std::map<int, PatchRow>;

std::string marked(char mark, const std::string& line) {
  return mark + line + (line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
}

void addRows(PatchRows& rows, const Edit& edit) {
  // Context never takes the place of a neighbouring edit.
  int number = edit.line - static_cast<int>(edit.above.size());
  for (const std::string& line : edit.above) rows.emplace(number++, PatchRow{marked(' ', line), 1});
  for (const std::string& line : edit.original) rows[number++] = {marked('-', line)};
  for (const std::string& line : edit.below) rows.emplace(number++, PatchRow{marked(' ', line), 1});
  PatchRow& last = rows[edit.lastLine()];
  for (const std::string& line : edit.replacement) last.text += marked('+', line);
  last.newLines = static_cast<int>(edit.replacement.size());
}

std::string hunksOf(const PatchRows& rows) {
  std::string hunks;
  int shift = 0;
  for (auto row = rows.begin(); row != rows.end();) {
    const int first = row->first;
    int oldLines = 0;
    int newLines = 0;
    std::string body;
    for (; row != rows.end() && row->first == first + oldLines; ++row, ++oldLines) {
      body += row->second.text;
      newLines += row->second.newLines;
    }
    hunks += fmt::format("@@ -{},{} +{},{} @@\n{}", first, oldLines, first + shift, newLines, body);
    shift += newLines - oldLines;
  }
  return hunks;
}

std::string nameInPatch(const std::string& name) {
  if (name.find_first_of(" \"\\") == std::string::npos) return name;
  return '"' + replaceAll(replaceAll(name, "\\", "\\\\"), "\"", "\\\"") + '"';
}

}  // namespace

std::string toPatch(const std::vector<Edit>& edits) {
  std::map<std::string, PatchRows> files;
  for (const Edit& edit : edits) addRows(files[edit.path], edit);
  std::string patch;
  for (const auto& [path, rows] : files) {
    patch += fmt::format("diff --git {0} {1}\n--- {0}\n+++ {1}\n{2}", nameInPatch("a/" + path),
                         nameInPatch("b/" + path), hunksOf(rows));
  }
  return patch;
}

}  // namespace benchwarmer::fix
