#include "analysis/lean/ilean.hpp"

#include <algorithm>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer::lean {

std::vector<IndexedDeclaration> readIlean(std::string_view json) {
  using Position = std::pair<int64_t, int64_t>;
  struct Extent {
    Position start;
    Position end;
    std::string_view name;
    int line = 0;
  };
  const json::Document document(json);
  std::vector<Extent> extents;
  for (const auto& [name, ranges] : document["decls"].members()) {
    // Lines, from 0, and columns: the start and end of the declaration, then of its name.
    const std::vector<json::View> at = ranges.items();
    extents.push_back({{at.at(0).integer(), at.at(1).integer()},
                       {at.at(2).integer(), at.at(3).integer()},
                       withoutPrivatePrefix(name),
                       static_cast<int>(at.at(4).integer()) + 1});
  }
  std::ranges::sort(extents, [](const Extent& one, const Extent& other) {
    return std::tie(one.start, other.end, one.name) < std::tie(other.start, one.end, other.name);
  });
  std::vector<IndexedDeclaration> declarations;
  const Extent* outer = nullptr;
  for (const Extent& extent : extents) {
    // One macro call can make several declarations, and they all have its range.
    const bool inside = outer != nullptr && extent.end <= outer->end &&
                        (extent.start != outer->start || extent.end != outer->end);
    if (!inside) outer = &extent;
    declarations.push_back({std::string(extent.name), std::string(outer->name), outer->line});
  }
  return declarations;
}

}  // namespace benchwarmer::lean
