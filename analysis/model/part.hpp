#pragma once

#include <map>
#include <string>
#include <vector>

#include "analysis/model/evidence.hpp"

// What a job hands over when it measured ahead of the chain of imports: against the new products of
// the edited modules, and against an earlier build's for the rest. Neither kind is a run.
namespace benchwarmer {

inline constexpr int kMostShards = 256;

struct Shard {
  int number = 1;  // From 1.
  int count = 1;

  bool operator==(const Shard&) const = default;
};

// Digests of the files that Lean wrote for a module, grouped by who reads them.
struct Products {
  Fingerprint interface = 0;  // Any importer.
  Fingerprint code = 0;       // An importer that runs it.
  Fingerprint hidden = 0;     // `import all`, and files outside the module system.
  Fingerprint c = 0;          // The C compiler.

  bool operator==(const Products&) const = default;
};

struct Provenance {
  Fingerprint read = 0;  // All that the module saw of the project's products.
  Products wrote;
  Products offered;  // What its importers were given in the same job.

  bool operator==(const Provenance&) const = default;
};

// One shard's share of a run. Its `run` holds only the modules that it answers for.
struct Part : Artifact {
  Shard shard;
  // Sorted. In a further round: the modules that were built in order although nobody edited them.
  // Such a part answers only for what lies downstream of them.
  std::vector<std::string> again;
  std::vector<std::string> targets;
  std::string sources;                           // A digest of the tree that was measured.
  std::vector<std::string> wholeRun;             // The names of all shards' modules.
  std::map<std::string, Provenance> provenance;  // Of each module in `run`.

  bool operator==(const Part&) const = default;
};

// A module that nobody edited, and that Lake would build again.
struct Downstream {
  std::string module;
  bool usesChange = false;  // It mentions a declaration that was edited.
  bool sampled = false;

  bool operator==(const Downstream&) const = default;
};

struct FirstLook {
  Run run;  // Those of `downstream` that were not sampled still have their earlier figures.
  std::vector<Downstream> downstream;

  bool operator==(const FirstLook&) const = default;
};

}  // namespace benchwarmer
