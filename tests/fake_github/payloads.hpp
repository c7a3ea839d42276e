#pragma once

#include <concepts>
#include <map>
#include <string>
#include <vector>

#include "tests/fake_github/state.hpp"

// The state in GitHub's JSON shapes, with every field that its OpenAPI descriptions require.
namespace benchwarmer::fake {

struct World;
struct Json;
using Object = std::map<std::string, Json>;
using Array = std::vector<Json>;

// One written value.
struct Json {
  Json(std::nullptr_t = nullptr) : text("null") {}
  Json(bool flag) : text(flag ? "true" : "false") {}
  template <std::integral T>
  Json(T number) : text(std::to_string(number)) {}
  Json(const std::string& string);
  Json(const char* string) : Json(std::string(string)) {}
  Json(const Object& object);
  Json(const Array& items);
  static Json raw(std::string written);

  std::string text;
};

// The fields of both; those of `extra` win.
Object operator+(Object object, const Object& extra);

// Gives the same value to each of the names, which are separated by spaces.
Object alike(std::string_view names, const Json& value);

// With milliseconds, as GitHub gives some of its times.
std::string preciseTimestamp(UnixTime time);

Object userJson(const World& world, const std::string& login);
Object appJson(const World& world);
Object installationJson(const World& world, const Installation& installation);
Object briefJson(const Repository& repository);
Object repositoryJson(const World& world, const Repository& repository);
Object commitJson(const World& world, const Repository& repository, const Commit& commit);
Object pushedCommitJson(const World& world, const Commit& commit);
Object issueJson(const World& world, const Issue& issue);
Object pullJson(const World& world, const Issue& issue);
Object commentJson(const World& world, const Comment& comment);
Object checkJson(const World& world, const CheckRun& check);
Object workflowJson(const World& world, const Repository& repository, const std::string& file);
Object runJson(const World& world, const WorkflowRun& run);
Object deliveryJson(const Delivery& delivery);

}  // namespace benchwarmer::fake
