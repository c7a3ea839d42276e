#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "analysis/model/run.hpp"
#include "storage/database/database.hpp"

namespace benchwarmer {

// The index's rows on modules. A version is one module with one set of figures, and is stored once
// however many runs have it. `key` is a repository's.
class ModuleTable {
 public:
  using Versions = std::vector<int64_t>;

  explicit ModuleTable(Database& index) : index_(index) {}

  // The version of each module. It commits a little at a time, and until a run names them they
  // count as unused.
  Versions store(int64_t key, const std::vector<Module>& modules);
  // Leaves out those that do not exist.
  std::unordered_map<int64_t, Module> load(int64_t key, const Versions& versions);

  // Notes how a run in history differs from the one that was indexed before it.
  void recordChanges(int64_t runId, Versions before, Versions after);
  // From each run id on, until the next, the runs in history have that version of the module.
  // Version 0 means that they lack it.
  std::map<int64_t, int64_t> changesOf(int64_t key, std::string_view module);

  // Keeps only what the runs in history need, unless they are thinned, and `alsoUsed`.
  void dropUnused(int64_t key, const std::set<int64_t>& alsoUsed);

 private:
  int64_t nameId(int64_t key, const std::string& name);
  int64_t storeOne(int64_t key, const Module& module, size_t& bytesWritten);

  Database& index_;
};

}  // namespace benchwarmer
