#pragma once

#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/comparison/edit_index.hpp"

namespace benchwarmer {

// What both traces of a module hold of some of its work.
struct TracedWork {
  const DeepTrace* trace = nullptr;  // Null if the module was not traced.
  std::vector<const Breakdown*> base;
  std::vector<const Breakdown*> head;
};

// The deep traces of both sides, by declaration. It points into the evidence.
class Traces {
 public:
  Traces(const PairedRuns& runs, const Evidence& evidence);

  bool has(std::string_view module, Clock clock) const { return traces_.contains({module, clock}); }

  // A null entry stands for what belongs to no declaration.
  TracedWork of(std::string_view module, Clock clock, std::span<const Work* const> works) const;

  // What the trace gives a declaration on one side, or some work with its helpers on both.
  double headCostOf(std::string_view module, Clock clock, const Declaration& declaration) const;
  std::pair<double, double> costsOf(std::string_view module, Clock clock, const Work& work) const;

  // Empty if nothing was traced.
  const EditIndex& edits() const { return edits_; }

 private:
  using Side = std::map<std::string_view, const Breakdown*>;
  struct Sides {
    const DeepTrace* trace = nullptr;
    Side base;
    Side head;
  };

  std::map<std::pair<std::string_view, Clock>, Sides> traces_;
  EditIndex edits_;
};

// The activities that grew most, each with its step in the file at `path`.
std::vector<Cause> activitiesThatGrew(const TracedWork& traced, const std::string& path);

}  // namespace benchwarmer
