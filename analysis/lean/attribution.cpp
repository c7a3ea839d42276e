#include "analysis/lean/attribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <set>
#include <span>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"
#include "analysis/lean/ilean.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

using Tree = std::span<const ProfileNode>;
constexpr std::string_view kHeaderClass = "Elab.definition.header";

// What a node names, as Lean names it but for a private prefix.
std::vector<std::string_view> constantsIn(const ProfileNode& node) {
  std::string_view text = node.text;
  if (node.traceClass == kHeaderClass || consumePrefix(text, "elaborating proof of ")) {
    return {withoutPrivatePrefix(text)};
  }
  if (node.traceClass != "Kernel" || !consumePrefix(text, "typechecking declarations [")) return {};
  std::vector<std::string_view> names = splitOutsideQuotes(text.substr(0, text.size() - 1), ',');
  for (std::string_view& name : names) name = withoutPrivatePrefix(trim(name));
  return names;
}

std::string firstLineOf(const ProfileNode& node) {
  constexpr size_t kMaxHeadingBytes = 80;
  if (node.text.starts_with("failed to pretty print")) {
    return std::string(splitOutsideQuotes(node.syntaxKind, '.').back());
  }
  std::string_view command = node.text;
  command.remove_prefix(SourceTokens(command).next().data() - command.data());
  return shorten(command.substr(0, command.find('\n')), kMaxHeadingBytes);
}

// Examples and commands such as `#guard` have no name, so their text stands for one.
std::string headingOf(Tree command) {
  for (const ProfileNode& node : command) {
    if (node.traceClass != "Elab.command") continue;
    if (node.syntaxKind.ends_with(".example")) {
      const std::vector<WrittenDeclaration> written = declarationsInCommand(node.text);
      return written.empty() ? std::string(kExampleName) : written[0].name;
    }
    const std::string_view first = SourceTokens(node.text).next();
    if ((first.starts_with('#') && first != "#guard_msgs") || first.starts_with("run_")) {
      return firstLineOf(node);
    }
  }
  return "";
}

class Attributor {
 public:
  Attributor(AttributedProfile& result, std::string_view ilean, std::string_view source)
      : result_(result), lines_(source) {
    for (const IndexedDeclaration& indexed : readIlean(ilean)) {
      if (isInternal(indexed.outer)) continue;
      const size_t owner = declare(indexed.outer, indexed.line);
      ownerOf_.emplace(indexed.name, owner);
    }
    indexedCount_ = result_.declarations.size();
    for (const Task& task : result_.tasks) {
      const std::string heading = headingOf(treeOf(task));
      ++headingCount_[heading.empty() ? firstLineOf(treeOf(task)[0]) : heading];
    }
  }

  Tree treeOf(const Task& task) const {
    return Tree(result_.nodes).subspan(task.root, result_.nodes[task.root].end - task.root);
  }

  std::vector<size_t> ownersOfCommand(Tree command) {
    std::vector<size_t> owners = indexedOwners(command, kHeaderClass);
    if (owners.empty()) owners = indexedOwners(command, "Kernel");
    if (owners.empty()) owners = ownersOutsideIndex(command);
    if (owners.empty()) return owners;
    // Derived instances and the like belong to the declaration that asked for them.
    for (const ProfileNode& node : command) {
      if (node.traceClass != kHeaderClass || isInternal(constantsIn(node)[0])) continue;
      ownerOf_.emplace(constantsIn(node)[0], owners[0]);
    }
    return owners;
  }

  std::vector<size_t> ownersOfTask(Tree task) const {
    for (const ProfileNode& node : task) {
      std::set<size_t> owners;
      const std::vector<std::string_view> constants = constantsIn(node);
      for (std::string_view name : constants) {
        if (isInternal(name) && !ownerOf_.contains(name)) continue;
        // A helper's name extends its owner's: `foo._proof_1`, `Tree.node.injEq`.
        while (!ownerOf_.contains(name) && name.find('.') != std::string_view::npos) {
          name = name.substr(0, name.rfind('.'));
        }
        if (const auto found = ownerOf_.find(name); found != ownerOf_.end()) {
          owners.insert(found->second);
        }
      }
      if (!constants.empty()) return {owners.begin(), owners.end()};
    }
    return {};
  }

 private:
  static bool isInternal(std::string_view constant) {
    const std::string owner = owningDeclaration(constant);
    return owner.empty() || owner == kExampleName;
  }

  size_t declare(const std::string& name, int line) {
    const auto [entry, isNew] = ownerOf_.emplace(name, result_.declarations.size());
    if (isNew) result_.declarations.push_back({.name = name, .line = line});
    return entry->second;
  }

  std::vector<size_t> indexedOwners(Tree command, std::string_view traceClass) const {
    std::set<size_t> owners;
    for (const ProfileNode& node : command) {
      if (node.traceClass != traceClass) continue;
      for (const std::string_view name : constantsIn(node)) {
        const auto found = ownerOf_.find(name);
        if (found != ownerOf_.end() && found->second < indexedCount_) owners.insert(found->second);
      }
    }
    return {owners.begin(), owners.end()};
  }

  std::vector<size_t> ownersOutsideIndex(Tree command) {
    const std::string& text = command[0].text;
    if (const std::string heading = headingOf(command); !heading.empty()) {
      return {declare(uniqueName(heading, text), lines_.find(text))};
    }
    std::set<std::string_view> names;
    bool definesSomething = false;
    for (const ProfileNode& node : command) {
      const std::vector<std::string_view> constants = constantsIn(node);
      const bool isHeader = node.traceClass == kHeaderClass;
      definesSomething = definesSomething || isHeader;
      if (constants.empty() || isInternal(constants[0])) continue;
      if (isHeader) names.insert(constants[0]);
      // A type is checked before anything is derived for it.
      if (!definesSomething && !declarationsInCommand(text).empty()) {
        return {declare(std::string(constants[0]), lines_.find(text))};
      }
    }
    if (names.empty() && !definesSomething) return {};
    const int line = lines_.find(text);
    if (names.empty()) return {declare(uniqueName(firstLineOf(command[0]), text), line)};
    std::vector<size_t> owners;
    for (const std::string_view name : names) {
      const bool isHelper = name.find('.') != std::string_view::npos &&
                            names.contains(name.substr(0, name.rfind('.')));
      if (!isHelper) owners.push_back(declare(std::string(name), line));
    }
    return owners;
  }

  // Twins are told apart by their text, since their order changes when another is put between.
  std::string uniqueName(std::string heading, std::string_view text) const {
    if (headingCount_.at(heading) > 1) {
      boost::crc_16_type checksum;
      checksum.process_bytes(text.data(), text.size());
      heading += fmt::format(" ({:04x})", checksum.checksum());
    }
    while (ownerOf_.contains(heading)) heading += '\'';
    return heading;
  }

  AttributedProfile& result_;
  LineFinder lines_;
  std::map<std::string, size_t, std::less<>> ownerOf_;
  std::map<std::string, int> headingCount_;
  size_t indexedCount_ = 0;
};

std::optional<double> limitWithin(Tree command) {
  std::optional<double> limit;
  for (const ProfileNode& node : command) {
    if (!node.syntaxKind.ends_with("Command.set_option")) continue;
    if (const std::optional<double> set = limitSetBy(node.text)) limit = set;
  }
  return limit;
}

}  // namespace

AttributedProfile attribute(Profile nodes, std::string_view ilean, std::string_view source,
                            double initialLimit) {
  AttributedProfile result{std::move(nodes)};
  for (size_t root = 0; root < result.nodes.size(); root = result.nodes[root].end) {
    result.tasks.push_back({root});
  }
  Attributor attributor(result, ilean, source);
  std::map<size_t, double> ownLimits;
  for (Task& task : result.tasks) {
    if (result.nodes[task.root].traceClass != "Elab.command") continue;
    task.owners = attributor.ownersOfCommand(attributor.treeOf(task));
    if (const std::optional<double> limit = limitWithin(attributor.treeOf(task))) {
      for (const size_t owner : task.owners) ownLimits[owner] = *limit;
    }
  }
  // Any other root is a lemma that Lean made on demand, and is no more its owner's than its user's.
  for (Task& task : result.tasks) {
    if (result.nodes[task.root].traceClass != "Elab.async") continue;
    task.owners = attributor.ownersOfTask(attributor.treeOf(task));
  }
  const std::map<int, double> limits = readLimits(source, initialLimit);
  for (Declaration& declaration : result.declarations) {
    declaration.maxHeartbeats = std::prev(limits.upper_bound(declaration.line))->second;
  }
  for (const auto& [owner, limit] : ownLimits) result.declarations[owner].maxHeartbeats = limit;
  return result;
}

}  // namespace benchwarmer::lean
