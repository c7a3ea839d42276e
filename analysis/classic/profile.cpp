#include "analysis/classic/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "analysis/classic/trace_roots.hpp"
#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::classic {
namespace {

constexpr size_t kMaxNameBytes = 1000;
constexpr size_t kMaxDeclarationsInCommand = 256;

// Nodes under Lean's threshold are not printed, so either name may be missing.
struct ProfileRow {
  WrittenDeclaration written;
  std::string fullName;
  double commandSeconds = 0;
  double taskSeconds = 0;

  bool answersTo(std::string_view name) const {
    return fullName.empty() ? couldBeNamed(written, name) : fullName == name;
  }
  void learnName(const std::string& name) {
    if (name != kExampleName) fullName = shorten(name, kMaxNameBytes);
  }
};

// Each declaration gets the time of its own header and value, and an equal share of the rest.
std::vector<ProfileRow> rowsOfCommand(const TraceRoot& command) {
  std::vector<ProfileRow> rows;
  for (const WrittenDeclaration& written : declarationsInCommand(command.text)) {
    if (rows.size() == kMaxDeclarationsInCommand) break;
    rows.push_back({{shorten(written.name, kMaxNameBytes), written.anonymous}});
  }
  const bool textNamesNothing = rows.empty();
  const bool unprintable = command.text.starts_with("failed to pretty print");
  double shared = command.seconds;
  for (const Mention& mention : command.mentions) {
    auto row = std::find_if(rows.begin(), rows.end(),
                            [&](const ProfileRow& r) { return r.answersTo(mention.name); });
    if (row == rows.end()) {
      if (!textNamesNothing || !(mention.defines || (unprintable && rows.empty()))) continue;
      row = rows.insert(rows.end(), ProfileRow{{mention.name, mention.name == kExampleName}});
    }
    row->learnName(mention.name);
    const double own = std::min(mention.seconds, shared);
    row->commandSeconds += own;
    shared -= own;
  }
  for (ProfileRow& row : rows) row.commandSeconds += shared / static_cast<double>(rows.size());
  return rows;
}

// Lean prints the commands that a macro expands to before the command itself, whose time includes
// theirs, and a command's tasks after it.
class ProfileRows {
 public:
  explicit ProfileRows(size_t maxRows) : maxRows_(maxRows) {}

  void addCommand(const TraceRoot& command) {
    std::vector<ProfileRow> declared = rowsOfCommand(command);
    const bool generated = command.text.find("✝") != std::string::npos;
    if (generated && !(declared.size() == 1 && declared[0].written.anonymous)) {
      if (command.text.find("_aux_") != std::string::npos) return;
      if (expansion_.size() < kMaxDeclarationsInCommand) {
        expansion_.insert(expansion_.end(), declared.begin(), declared.end());
      }
      return;
    }
    const bool holdsExpansion =
        !expansion_.empty() && expansion_.back().commandSeconds <= command.seconds;
    if (declared.empty() && !holdsExpansion) return;
    std::vector<ProfileRow> derived = std::exchange(expansion_, {});
    if (declared.empty()) declared.swap(derived);
    std::vector<size_t> indexes;
    indexes.reserve(declared.size());
    for (const ProfileRow& row : declared) indexes.push_back(mergeCommandRow(row));
    latest_ = std::move(indexes);
    latestText_ = command.text;
    latestWords_.clear();
    for (const ProfileRow& row : derived) {
      if (!row.fullName.empty()) byFullName_.emplace(row.fullName, latest_.front());
    }
  }

  void addTask(const TraceRoot& task) {
    std::vector<std::string> names = declarationsInTask(task.text);
    if (names.empty()) {
      for (const Mention& mention : task.mentions) names.push_back(mention.name);
    }
    for (const std::string& name : names) {
      if (name.empty()) continue;
      const size_t index = rowOfTask(name, task.text.starts_with("elaborating proof"));
      rows_[index].taskSeconds += task.seconds / static_cast<double>(names.size());
    }
  }

  std::vector<Declaration> finish() const {
    std::vector<Declaration> declarations;
    std::map<std::string, int> uses;
    for (const ProfileRow& row : rows_) {
      const std::string base = toValidUtf8(row.fullName.empty() ? row.written.name : row.fullName);
      std::string name = base;
      while (uses[name] > 0) name = fmt::format("{} ({})", base, ++uses[base]);
      uses[name] = 1;
      declarations.push_back({.name = name, .seconds = row.commandSeconds + row.taskSeconds});
    }
    return declarations;
  }

 private:
  std::optional<size_t> find(const std::string& name) const {
    if (const auto known = byFullName_.find(name); known != byFullName_.end()) return known->second;
    for (const size_t index : latest_) {
      if (rows_[index].answersTo(name)) return index;
    }
    return std::nullopt;
  }

  size_t rowOfTask(const std::string& name, bool isProof) {
    std::optional<size_t> index = find(name);
    if (!index && !isProof) {
      if (const std::optional<size_t> whole = findWholeOf(name)) return *whole;
    }
    if (!index) {
      index = append({{std::string(kExampleName), true}});
      if (name == kExampleName) latest_ = {*index};
    }
    if (rows_[*index].fullName.empty()) learnName(*index, name);
    return *index;
  }

  // The last command's declaration, if `name` is a field, a constructor or a `where` helper of it,
  // or what Lean adds to each inductive type.
  std::optional<size_t> findWholeOf(std::string_view name) {
    for (const size_t index : latest_) {
      std::string_view part = name;
      if (!consumePrefix(part, rows_[index].fullName + ".")) continue;
      if (latestWords_.empty()) {
        latestWords_ = {"below", "brecOn",      "casesOn",         "ctorElim", "ctorIdx",
                        "mk",    "noConfusion", "noConfusionType", "rec",      "recOn"};
        SourceTokens tokens(latestText_);
        for (std::string_view word; !(word = tokens.next()).empty();) latestWords_.insert(word);
      }
      if (latestWords_.contains(part.substr(0, part.find('.')))) return index;
    }
    return std::nullopt;
  }

  // The row that an expansion of the same command has already made.
  std::optional<size_t> findExpansionOf(const ProfileRow& row) const {
    if (!row.fullName.empty()) return find(row.fullName);
    for (const size_t index : latest_) {
      const ProfileRow& earlier = rows_[index];
      // `def A.f` expands to `def f` inside `namespace A`.
      const bool same = earlier.written == row.written || row.answersTo(earlier.fullName) ||
                        couldBeNamed(earlier.written, row.written.name);
      if (same && earlier.taskSeconds == 0 && earlier.commandSeconds <= row.commandSeconds) {
        return index;
      }
    }
    return std::nullopt;
  }

  size_t mergeCommandRow(const ProfileRow& row) {
    const std::optional<size_t> known = findExpansionOf(row);
    const size_t index = known ? *known : append({});
    rows_[index].written = row.written;
    rows_[index].commandSeconds = std::max(rows_[index].commandSeconds, row.commandSeconds);
    if (!row.fullName.empty()) learnName(index, row.fullName);
    return index;
  }

  size_t append(ProfileRow row) {
    if (rows_.size() >= maxRows_) throw LimitError("the artifact has too many declarations");
    rows_.push_back(std::move(row));
    return rows_.size() - 1;
  }

  void learnName(size_t index, const std::string& name) {
    rows_[index].learnName(name);
    if (!rows_[index].fullName.empty()) byFullName_.emplace(rows_[index].fullName, index);
  }

  size_t maxRows_;
  std::vector<ProfileRow> rows_;
  std::map<std::string, size_t> byFullName_;
  std::vector<size_t> latest_;  // The rows of the last command.
  std::string latestText_;
  std::set<std::string_view> latestWords_;  // Filled from it when first needed.
  // Generated declarations. They get rows only if the command that made them names none.
  std::vector<ProfileRow> expansion_;
};

}  // namespace

std::vector<Declaration> readProfile(const ChunkSource& source, size_t maxRows) {
  ProfileRows rows(maxRows);
  readTraceRoots(source, [&](const TraceRoot& root) {
    if (root.isCommand) {
      rows.addCommand(root);
    } else {
      rows.addTask(root);
    }
  });
  return rows.finish();
}

}  // namespace benchwarmer::classic
