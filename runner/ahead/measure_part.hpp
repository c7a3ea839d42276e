#pragma once

#include <string>
#include <vector>

#include "analysis/model/part.hpp"
#include "runner/measure/measured_tree.hpp"

namespace benchwarmer {

struct PartRequest {
  Shard shard;
  std::vector<std::string> again;
  bool full = false;
  bool offline = false;
  int traceSlowest = 0;  // Of the whole run.
  bool advise = false;   // The first shard does it for all.
};

// Measures one shard's share of the working tree, with evidence against `base` unless that is null,
// and writes it to `file`. The project's own build is left as it is. Only a mistyped target throws,
// UnknownTarget: a project that cannot be prepared gives a part that says so.
Part measurePart(const Project& project, MeasuredTree* base, const PartRequest& request,
                 const fs::path& file);

}  // namespace benchwarmer
