#pragma once

#include <map>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "analysis/comparison/pairing.hpp"

namespace benchwarmer {

// The deep traces of both sides, by declaration. It points into the evidence.
class Traces {
 public:
  explicit Traces(const Evidence& evidence);

  bool has(std::string_view module, Clock clock) const { return traces_.contains({module, clock}); }

  // What the trace gives a declaration on one side, or some work with its helpers on both.
  double headCostOf(std::string_view module, Clock clock, const Declaration& declaration) const;
  std::pair<double, double> costsOf(std::string_view module, Clock clock, const Work& work) const;

  // The activities that grew most. A null entry stands for what belongs to no declaration.
  std::vector<Cause> causesOf(std::string_view module, Clock clock,
                              std::span<const Work* const> works) const;

 private:
  using Side = std::map<std::string_view, const Breakdown*>;
  using Activities = std::map<std::string_view, double>;

  std::pair<Activities, Activities> activitiesOf(std::string_view module, Clock clock,
                                                 std::span<const Work* const> works) const;

  std::map<std::pair<std::string_view, Clock>, std::pair<Side, Side>> traces_;
};

}  // namespace benchwarmer
