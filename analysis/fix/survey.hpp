#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

// What built modules hold and use, as the survey plugin reads it from their .olean files.
namespace benchwarmer::fix {

struct SurveyRequest {
  std::vector<std::string> modules;   // These get their `needs`.
  std::vector<std::string> detailed;  // Those of them that also get their `constants`.
  bool axioms = false;
};

std::string toJson(const SurveyRequest& request);

struct SurveyedConstant {
  bool isWritten = false;  // By the author, not made by Lean along the way.
  std::string shape;       // A hash of its type, and of its value unless that is a proof.
  std::set<std::string> axioms;
  std::vector<std::string> uses;  // Of its own module and of the modules that that imports.
};

struct SurveyedModule {
  std::string name;
  std::vector<Import> imports;
  std::vector<std::string> needs;  // The modules whose constants, macros or tactics it uses.
  std::map<std::string, SurveyedConstant> constants;
};

// Dependencies and Lean's own library are in it too. Each module comes after those that it imports.
class Survey {
 public:
  // One line of the plugin's output.
  void readLine(std::string_view line);

  const std::vector<SurveyedModule>& modules() const { return modules_; }
  // Null if there is none.
  const SurveyedModule* find(const std::string& name) const;

 private:
  std::vector<SurveyedModule> modules_;
  std::map<std::string, size_t> indices_;
};

}  // namespace benchwarmer::fix
