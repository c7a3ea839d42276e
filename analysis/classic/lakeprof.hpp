#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/formats/run_reader.hpp"

// The two files that lakeprof writes.
namespace benchwarmer::classic {

struct ModuleBuild {
  std::optional<double> seconds;
  bool failed = false;
  std::string error;
};

using ModuleBuilds = std::map<std::string, ModuleBuild>;

// The modules that Lake built, or tried to.
ModuleBuilds readBuildLog(const ChunkSource& source);

struct BuildTrace {
  ModuleBuilds modules;
  std::vector<std::string> longestPath;
};

BuildTrace readBuildTrace(const ChunkSource& source);

}  // namespace benchwarmer::classic
