#include "analysis/lean/attribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <span>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"
#include "analysis/lean/command_lines.hpp"
#include "analysis/lean/command_text.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

using Tree = std::span<const ProfileNode>;

Tree treeOf(const Profile& nodes, const ProfiledTask& task) {
  return Tree(nodes).subspan(task.root, nodes[task.root].end - task.root);
}

struct SourceCommand {
  ProfiledTask* task = nullptr;
  Tree tree;
  std::string_view text;  // From the source; Lean's printing of it if it was not found there.
  int firstLine = 0;
  int lastLine = 0;
  std::vector<std::string_view> constants;  // All that it is known to define, its own first.

  std::string_view kind() const { return splitOutsideQuotes(tree[0].syntaxKind, '.').back(); }
};

// Every example and every `#eval` is given the same constant.
bool isThrowaway(std::string_view constant) {
  return owningDeclaration(constant) == kExampleName || constant.find("_eval") != constant.npos;
}

// These only arrange others, and cost next to nothing.
bool isScaffolding(std::string_view kind) {
  constexpr std::array<std::string_view, 11> kKinds{
      "namespace", "section",       "end",     "universe", "moduleDoc", "set_option",
      "eoi",       "unlock_limits", "include", "omit",     "export"};
  return std::ranges::count(kKinds, kind) > 0;
}

void findSourceTexts(std::vector<SourceCommand>& commands, const ModuleSource& source) {
  std::vector<std::string_view> printed;
  printed.reserve(commands.size());
  for (const SourceCommand& command : commands) {
    // The end of the file has no text, and yet is not one that Lean failed to print.
    printed.emplace_back(command.kind() == "eoi" ? " " : command.text);
  }
  const std::vector<int> firstLines =
      locateCommands(source.compiled.value_or(source.written), printed);
  const std::vector<std::string_view> lines = splitLines(source.written);
  std::set<int> starts(firstLines.begin(), firstLines.end());
  starts.insert(static_cast<int>(lines.size()) + 1);
  for (size_t i = 0; i < commands.size(); ++i) {
    if (firstLines[i] == 0 || firstLines[i] > static_cast<int>(lines.size())) continue;
    SourceCommand& command = commands[i];
    command.firstLine = firstLines[i];
    command.lastLine = *starts.upper_bound(command.firstLine) - 1;
    const std::string_view last = lines[command.lastLine - 1];
    command.text = {lines[command.firstLine - 1].data(), last.data() + last.size()};
  }
}

void findConstants(std::vector<SourceCommand>& commands, const std::vector<Reference>& references) {
  std::multimap<int, std::string_view> definitions;
  for (const Reference& reference : references) {
    if (reference.definedAt != 0) definitions.emplace(reference.definedAt, reference.constant);
  }
  for (SourceCommand& command : commands) {
    for (const Role role : {Role::statement, Role::kernel}) {
      for (const ProfileNode& node : command.tree) {
        if (node.role != role) continue;
        command.constants.insert(command.constants.end(), node.names.begin(), node.names.end());
      }
    }
    for (auto defined = definitions.lower_bound(command.firstLine);
         defined != definitions.end() && defined->first <= command.lastLine; ++defined) {
      command.constants.push_back(defined->second);
    }
    std::erase_if(command.constants, isThrowaway);
  }
}

// The theorems that a command of the project's own making expands to.
std::vector<std::string> generatedTheorems(Tree tree) {
  std::vector<std::string> names;
  for (size_t i = 1; i + 1 < tree.size(); ++i) {
    if (tree[i].syntaxKind.ends_with("Command.theorem") && tree[i + 1].role == Role::statement) {
      names.push_back(tree[i + 1].names[0]);
    }
  }
  return names;
}

// Empty for a command that goes by its heading.
std::vector<std::string> declaredNames(const SourceCommand& command) {
  const std::vector<WrittenDeclaration> written = declarationsInCommand(command.text);
  const bool hasStatement = command.tree.size() > 1 && command.tree[1].role == Role::statement;
  if (command.text.empty() && hasStatement) return command.tree[1].names;
  if (written.empty()) return generatedTheorems(command.tree);
  std::vector<std::string> names;
  for (const WrittenDeclaration& declaration : written) {
    auto named = std::ranges::find_if(command.constants, [&](std::string_view constant) {
      return couldBeNamed(declaration, constant) && std::ranges::count(names, constant) == 0;
    });
    // Lean's name for an instance need not follow its text, as where the class is a notation.
    if (named == command.constants.end() && declaration.name.starts_with("instance")) {
      named = command.constants.begin();
    }
    if (named != command.constants.end()) {
      names.emplace_back(*named);
    } else if (!declaration.anonymous) {
      names.push_back(declaration.name);
    }
  }
  return names;
}

void addText(Declaration& group, const Declaration& member) {
  group.text = (group.text * 3 + member.text) % (Fingerprint{1} << 48) | 1;
  group.tokens += member.tokens;
  group.endLine = std::max(group.endLine, member.endLine);
}

class Attributor {
 public:
  Attributor(AttributedProfile& result, const ModuleSource& source)
      : result_(result), limits_(readLimits(source.written, source.initialLimit)) {}

  void addCommands(const std::vector<SourceCommand>& commands) {
    for (const SourceCommand& command : commands) ++headingCount_[headingFor(command)];
    for (const SourceCommand& command : commands) {
      const std::vector<size_t>& owners = command.task->owners = ownersOf(command);
      if (command.firstLine == 0) continue;
      result_.places.push_back(
          {command.firstLine, command.lastLine, owners, isUsedImplicitly(command.text)});
    }
    std::ranges::sort(result_.places, {}, &CommandPlace::firstLine);
    // Derived instances, `where` functions and the like belong to the command that asked for them.
    for (const SourceCommand& command : commands) {
      if (command.task->owners.empty()) continue;
      for (const std::string_view constant : command.constants) {
        if (!ownerOfConstant(constant)) ownerOf_.emplace(constant, command.task->owners[0]);
      }
    }
  }

  std::vector<size_t> ownersOfTask(Tree task) {
    for (const ProfileNode& node : task) {
      if (node.names.empty()) continue;
      std::set<size_t> owners;
      for (const std::string& name : node.names) {
        if (const std::optional<size_t> owner = ownerOfConstant(name, true)) owners.insert(*owner);
      }
      return {owners.begin(), owners.end()};
    }
    if (task[0].role == Role::compiler) return {jointCompiling()};
    return {};
  }

 private:
  // Where a profile does not say what is compiled, that work is one entry. Its text is that of all
  // that may be compiled, so that new code can be told from the same code getting dearer.
  size_t jointCompiling() {
    const auto [entry, isNew] = ownerOf_.emplace(kJointCompiling, result_.declarations.size());
    if (!isNew) return entry->second;
    Declaration joint{.name = entry->first, .maxHeartbeats = 0, .kind = DeclarationKind::command};
    for (const Declaration& declaration : result_.declarations) {
      if (declaration.kind != DeclarationKind::proof) addText(joint, declaration);
    }
    result_.declarations.push_back(std::move(joint));
    return entry->second;
  }

  // A helper's name extends its owner's: `foo._proof_1`, `Tree.node.injEq`.
  std::optional<size_t> ownerOfConstant(std::string_view name, bool orOfPrefix = false) const {
    if (isThrowaway(name)) return std::nullopt;
    for (;; name = name.substr(0, name.rfind('.'))) {
      if (const auto found = ownerOf_.find(name); found != ownerOf_.end()) return found->second;
      if (!orOfPrefix || name.find('.') == std::string_view::npos) return std::nullopt;
    }
  }

  static std::string headingFor(const SourceCommand& command) {
    return command.text.empty() ? std::string(command.kind()) : headingOf(command.text);
  }

  std::vector<size_t> ownersOf(const SourceCommand& command) {
    if (isScaffolding(command.kind())) return {};
    if (command.kind() == "variable" || command.kind() == "open") {
      return {joinGroup(fmt::format("{} commands", command.kind()), command)};
    }
    std::vector<std::string> names = declaredNames(command);
    if (names.empty()) {
      names = {headingFor(command)};
      // Twins are told apart by their text, since their order changes when another is put between.
      if (headingCount_.at(names[0]) > 1 && !command.text.empty()) {
        names[0] = longHeadingOf(command.text);
      }
    }
    std::vector<size_t> owners;
    owners.reserve(names.size());
    for (const std::string& name : names) owners.push_back(declare(name, command));
    if (owners.size() > 1) separateMembers(owners, command);
    return owners;
  }

  size_t declare(const std::string& name, const SourceCommand& command) {
    Declaration declaration = describeCommand(command.text, command.firstLine);
    if (command.text.empty()) declaration.text = 0;
    declaration.name = name;
    for (int twin = 2; ownerOf_.contains(declaration.name); ++twin) {
      declaration.name = fmt::format("{} ({})", name, twin);
    }
    declaration.maxHeartbeats =
        ownLimitOf(command.text).value_or(std::prev(limits_.upper_bound(declaration.line))->second);
    ownerOf_.emplace(declaration.name, result_.declarations.size());
    result_.declarations.push_back(std::move(declaration));
    return result_.declarations.size() - 1;
  }

  // A file has many of these, and no one thinks of them singly.
  size_t joinGroup(const std::string& name, const SourceCommand& command) {
    const auto found = ownerOf_.find(name);
    const size_t owner = found == ownerOf_.end() ? declare(name, command) : found->second;
    Declaration& group = result_.declarations[owner];
    group.maxHeartbeats = 0;
    if (found == ownerOf_.end()) return owner;
    addText(group, describeCommand(command.text, command.firstLine));
    return owner;
  }

  // The members of a `mutual` block share its text, but each has its own line and kind.
  void separateMembers(const std::vector<size_t>& owners, const SourceCommand& command) {
    SourceTokens tokens(command.text);
    for (const size_t owner : owners) {
      std::string_view keyword;
      while (!(keyword = tokens.next()).empty() && !isDeclarationKeyword(keyword)) {
      }
      Declaration& member = result_.declarations[owner];
      member.statement = 0;
      if (keyword.empty() || command.firstLine == 0) continue;
      member.line = command.firstLine +
                    static_cast<int>(std::count(command.text.data(), keyword.data(), '\n'));
      member.kind = describeCommand(keyword, 0).kind;
    }
  }

  AttributedProfile& result_;
  std::map<int, double> limits_;
  std::map<std::string, size_t, std::less<>> ownerOf_;
  std::map<std::string, int> headingCount_;
};

}  // namespace

const CommandPlace* AttributedProfile::placeAt(int line) const {
  const auto after = std::ranges::upper_bound(places, line, {}, &CommandPlace::firstLine);
  return after == places.begin() ? nullptr : &*std::prev(after);
}

AttributedProfile attribute(Profile nodes, const std::vector<Reference>& references,
                            const ModuleSource& source) {
  AttributedProfile result{std::move(nodes)};
  for (size_t root = 0; root < result.nodes.size(); root = result.nodes[root].end) {
    result.tasks.push_back({root});
  }
  std::vector<SourceCommand> commands;
  for (ProfiledTask& task : result.tasks) {
    const Tree tree = treeOf(result.nodes, task);
    if (tree[0].role == Role::command) commands.push_back({&task, tree, tree[0].text});
  }
  findSourceTexts(commands, source);
  findConstants(commands, references);
  Attributor attributor(result, source);
  attributor.addCommands(commands);
  // Any other root is a lemma that Lean made on demand, and is no more its owner's than its user's.
  for (ProfiledTask& task : result.tasks) {
    const Tree tree = treeOf(result.nodes, task);
    if (tree[0].role == Role::task || tree[0].role == Role::proof ||
        tree[0].role == Role::compiler) {
      task.owners = attributor.ownersOfTask(tree);
    }
  }
  return result;
}

}  // namespace benchwarmer::lean
