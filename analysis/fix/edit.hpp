#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What `benchwarmer fix` offers. An empty figure was not measured.
namespace benchwarmer::fix {

enum class EditKind {
  imports,
  proof,       // A cheaper tactic.
  regression,  // The base's proof, or a proof kept away from what slowed it.
  limit,
};

struct Saving {
  // Of an edit's declaration, or of the whole project.
  std::optional<double> heartbeatsBefore;
  std::optional<double> heartbeatsAfter;
  // Those of imports. Both graphs are weighed by the same measured module times.
  double pathSeconds = 0;     // On the longest path.
  double rebuildSeconds = 0;  // In the mean rebuild after an edit.
  int loadedModules = 0;      // How many fewer are loaded, summed over the project's modules.

  double heartbeats() const { return heartbeatsBefore.value_or(0) - heartbeatsAfter.value_or(0); }
  bool operator==(const Saving&) const = default;
};

// Each line keeps its line end, which only a file's last can lack.
using Lines = std::vector<std::string>;

// Replaces whole lines of one file.
struct Edit {
  EditKind kind = EditKind::proof;
  std::string path;  // From the repository's root.
  int line = 0;      // The first of `original`, from 1.
  Lines original;    // Never empty.
  Lines replacement;
  Lines above;  // The patch's context: the three lines on each side, or as many as there are.
  Lines below;
  std::string declaration;  // Empty for imports, and for a limit that covers several.
  std::string reason;       // A sentence of plain text, with code between backticks.
  Saving saving;

  int lastLine() const { return line + static_cast<int>(original.size()) - 1; }
  bool operator==(const Edit&) const = default;
};

// Edits that were built together, with all that is downstream of them. No two share a line.
struct Remedies {
  std::string commit;              // That the edits are to.
  std::vector<Edit> edits;         // The best first.
  Saving total;                    // Of that build.
  int rebuiltModules = 0;          // In that build.
  double seconds = 0;              // Spent on finding and checking them.
  std::vector<std::string> notes;  // Sentences on what was left undone, and why.
  std::string failure;             // Why nothing could be tried; empty if all went well.

  bool operator==(const Remedies&) const = default;
};

Lines linesOf(std::string_view text);
std::string textOf(const Lines& lines);

// The edit of as few lines as will turn `source` into `edited`, which must differ from it. The
// caller fills in its kind, path and reason.
Edit editBetween(std::string_view source, std::string_view edited);

// Throws InputError if an edit's original lines are not there. The edits are all of this file.
std::string applyEdits(std::string_view source, std::vector<Edit> edits);

bool overlap(const Edit& one, const Edit& other);

}  // namespace benchwarmer::fix
