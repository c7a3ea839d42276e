#include "analysis/fix/survey.hpp"

#include <utility>

#include "analysis/support/json.hpp"

namespace benchwarmer::fix {
namespace {

std::vector<std::string> readNames(json::View list) {
  std::vector<std::string> names;
  for (const json::View name : list.items()) names.push_back(name.string());
  return names;
}

}  // namespace

std::string toJson(const SurveyRequest& request) {
  json::Writer out;
  out.beginObject().field("modules", request.modules).field("detailed", request.detailed);
  return out.field("axioms", request.axioms).endObject().str();
}

void Survey::readLine(std::string_view line) {
  const json::Document object(line);
  SurveyedModule module{.name = object["module"].string(), .needs = readNames(object["needs"])};
  for (const json::View import : object["imports"].items()) {
    module.imports.push_back({import["module"].string(), import["isExported"].booleanOr(true),
                              import["isMeta"].booleanOr(false),
                              import["importAll"].booleanOr(false)});
  }
  for (const json::View constant : object["constants"].items()) {
    const std::vector<std::string> axioms = readNames(constant["axioms"]);
    module.constants[constant["name"].string()] = {constant["written"].boolean(),
                                                   constant["shape"].string(),
                                                   {axioms.begin(), axioms.end()},
                                                   readNames(constant["uses"])};
  }
  // Modules that cannot be loaded together are surveyed in groups, which share their imports.
  const auto [place, isNew] = indices_.emplace(module.name, modules_.size());
  if (isNew) {
    modules_.push_back(std::move(module));
  } else if (object["needs"]) {
    modules_[place->second] = std::move(module);
  }
}

const SurveyedModule* Survey::find(const std::string& name) const {
  const auto found = indices_.find(name);
  return found == indices_.end() ? nullptr : &modules_[found->second];
}

}  // namespace benchwarmer::fix
