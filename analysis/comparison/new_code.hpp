#pragma once

#include "analysis/comparison/pairing.hpp"

// Tells a change in the cost of the same work from the cost of code that came or went.
namespace benchwarmer {

struct CostChange {
  double base = 0;
  double head = 0;
  double ofCode = 0;  // The part of `head - base` that is put down to new or removed code.

  double ofSameWork() const { return head - base - ofCode; }
  bool passes(const Thresholds& thresholds) const {
    return thresholds.passedBy(base, base + ofSameWork());
  }
  CostChange& operator+=(const CostChange& other);
};

CostChange heartbeatsOf(const Work& work);

// Whether a side, helpers included, rests on `sorry`.
bool isUnfinished(const Declaration& declaration, const std::vector<const Declaration*>& helpers);

// For work that is done on all of a module's text, such as a linter's. It needs both sides.
class ModuleGrowth {
 public:
  explicit ModuleGrowth(const ModulePair& pair);
  CostChange split(double base, double head) const;

 private:
  double riseAllowed_ = 0;  // As a share of the base.
  double fallAllowed_ = 0;  // As a share of the head.
};

// The heartbeats that belong to no declaration and no linter; all of them, if the runs do not tell.
CostChange remainderOf(const ModulePair& pair);

// What new code adds to the module, with its share of the linters and the remainder.
double newCodeHeartbeatsOf(const ModulePair& pair);

}  // namespace benchwarmer
