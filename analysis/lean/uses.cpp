#include "analysis/lean/uses.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <unordered_map>

#include "analysis/model/import_graph.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer::lean {
namespace {

// Each declaration hangs below the nearest one through which all its uses lead. A user always
// stands later than what it uses, so one pass from the last declaration to the first settles all.
class HelperTree {
 public:
  struct Node {
    size_t module = 0;
    size_t index = 0;
    std::optional<size_t> parent;  // Empty until a use is seen.
    size_t depth = 0;
  };
  static constexpr size_t kRoot = 0;

  explicit HelperTree(const Run& run) : run_(run), nodes_(1), names_(run.modules.size()) {
    for (size_t module = 0; module < run.modules.size(); ++module) {
      firstNodes_.push_back(nodes_.size());
      for (const Declaration& declaration : run.modules[module].declarations) {
        names_[module].emplace(declaration.name, nodes_.size());
        nodes_.push_back({module, nodes_.size() - firstNodes_.back()});
      }
    }
  }

  void settleModule(size_t module, const Uses& uses) {
    const size_t count = run_.modules[module].declarations.size();
    std::vector<std::vector<size_t>> usedBy(count);
    for (const auto& [home, constants] : uses) {
      for (const auto& [constant, users] : constants) {
        const std::optional<size_t> used = find(home, constant);
        for (const int user : used ? users : std::vector<int>()) {
          if (user >= 0 && static_cast<size_t>(user) < count) {
            usedBy[user].push_back(*used);
          } else {
            nodes_[*used].parent = kRoot;
          }
        }
      }
    }
    for (size_t index = count; index-- > 0;) {
      const size_t user = firstNodes_[module] + index;
      nodes_[user].parent = nodes_[user].parent.value_or(kRoot);
      nodes_[user].depth = nodes_[*nodes_[user].parent].depth + 1;
      for (const size_t used : usedBy[index]) {
        if (nodes_[used].depth != 0) continue;  // It is recursive, or of the same `mutual` block.
        nodes_[used].parent = commonAncestor(nodes_[used].parent.value_or(user), user);
      }
    }
  }

  // Null for a declaration that is no helper.
  const Node* parentOf(size_t module, size_t index) const {
    const size_t parent = nodes_[firstNodes_[module] + index].parent.value_or(kRoot);
    return parent == kRoot ? nullptr : &nodes_[parent];
  }

 private:
  // A field, a constructor or a `where` function stands for the declaration that its name extends.
  std::optional<size_t> find(const std::string& home, std::string_view constant) const {
    const Module* module = findModule(run_, home);
    if (module == nullptr) return std::nullopt;
    const auto& names = names_[module - run_.modules.data()];
    for (;; constant = constant.substr(0, constant.rfind('.'))) {
      if (const auto found = names.find(constant); found != names.end()) return found->second;
      if (constant.find('.') == std::string_view::npos) return std::nullopt;
    }
  }

  size_t commonAncestor(size_t one, size_t other) const {
    while (one != other && one != kRoot && other != kRoot) {
      size_t& deeper = nodes_[one].depth >= nodes_[other].depth ? one : other;
      deeper = *nodes_[deeper].parent;
    }
    return one == other ? one : kRoot;
  }

  const Run& run_;
  std::vector<Node> nodes_;
  std::vector<size_t> firstNodes_;
  std::vector<std::unordered_map<std::string_view, size_t>> names_;
};

}  // namespace

Uses usesIn(const Module& module, const AttributedProfile& profile,
            const std::vector<Reference>& references,
            const std::function<bool(const std::string& module)>& isOfProject) {
  std::unordered_map<std::string_view, int> indexOf;
  for (const Declaration& declaration : module.declarations) {
    indexOf.emplace(declaration.name, static_cast<int>(indexOf.size()));
  }
  const auto userAt = [&](int line) {
    const CommandPlace* place = profile.placeAt(line);
    if (place == nullptr || place->owners.empty()) return kAnyUser;
    const Declaration& owner = profile.declarations[place->owners[0]];
    const auto found = indexOf.find(owner.name);
    return found == indexOf.end() || owner.kind == DeclarationKind::command ? kAnyUser
                                                                            : found->second;
  };
  Uses uses;
  std::map<std::string, bool> ofProject{{module.name, true}};
  for (const Reference& reference : references) {
    const auto [known, isNew] = ofProject.try_emplace(reference.module);
    if (isNew) known->second = isOfProject(reference.module);
    if (!known->second || reference.usedAt.empty()) continue;
    std::set<int> users;
    for (const int line : reference.usedAt) users.insert(userAt(line));
    uses[reference.module][reference.constant].assign(users.begin(), users.end());
  }
  for (const CommandPlace& place : profile.places) {
    if (!place.usedImplicitly) continue;
    for (const size_t owner : place.owners) {
      uses[module.name][profile.declarations[owner].name].push_back(kAnyUser);
    }
  }
  return uses;
}

std::string writeUses(const Uses& uses) {
  return json::Writer().value(uses).str();
}

Uses readUses(std::string_view json) {
  const json::Document document(json);
  Uses uses;
  for (const auto& [module, constants] : document.root().members()) {
    auto& ofModule = uses[std::string(module)];
    for (const auto& [constant, users] : constants.members()) {
      std::vector<int>& indices = ofModule[std::string(constant)];
      for (const json::View user : users.items()) {
        indices.push_back(static_cast<int>(user.integer()));
      }
    }
  }
  return uses;
}

void findHelpers(Run& run, const std::function<Uses(const Module&)>& usesOf) {
  // The copy keeps the names where the tree points while the run's own lists are edited.
  const Run before = run;
  HelperTree tree(before);
  const std::vector<size_t> order = importGraphOf(before).order;
  for (size_t left = order.size(); left-- > 0;) {
    const Module& module = before.modules[order[left]];
    if (module.kind == StepKind::lean) tree.settleModule(order[left], usesOf(module));
  }
  for (size_t module = 0; module < run.modules.size(); ++module) {
    size_t index = 0;
    for (Declaration& declaration : run.modules[module].declarations.edit()) {
      const HelperTree::Node* parent = tree.parentOf(module, index++);
      const Module* home = parent == nullptr ? nullptr : &before.modules[parent->module];
      declaration.helperOf = home == nullptr ? "" : home->declarations[parent->index].name;
      declaration.helperOfModule = home == nullptr || parent->module == module ? "" : home->name;
    }
  }
}

}  // namespace benchwarmer::lean
