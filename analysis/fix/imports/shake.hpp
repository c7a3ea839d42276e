#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

namespace benchwarmer::fix {

// What `lake shake` would do to one file.
struct Shaken {
  std::vector<Import> removed;
  std::vector<Import> added;
};

// By the file's path as Lake prints it.
std::map<std::string, Shaken> readShake(std::string_view output);

}  // namespace benchwarmer::fix
