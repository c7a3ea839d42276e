#include "analysis/lean/ilean.hpp"

#include "analysis/formats/declaration_names.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer::lean {

std::vector<Reference> readIlean(std::string_view json) {
  const auto lineOf = [](json::View range) {
    return static_cast<int>(range.items().at(0).integer()) + 1;
  };
  const json::Document document(json);
  std::vector<Reference> references;
  for (const auto& [key, places] : document["references"].members()) {
    const json::Document identity(key);
    if (!identity["c"]) continue;
    Reference reference{identity["c"]["m"].string(),
                        std::string(withoutPrivatePrefix(identity["c"]["n"].view()))};
    if (places["definition"]) reference.definedAt = lineOf(places["definition"]);
    for (const json::View usage : places["usages"].items()) {
      reference.usedAt.push_back(lineOf(usage));
    }
    references.push_back(std::move(reference));
  }
  return references;
}

}  // namespace benchwarmer::lean
