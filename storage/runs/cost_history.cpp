// One module or declaration along the history, through moves and renames.
#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "storage/runs/steady_history.hpp"
#include "storage/runs/store_state.hpp"

namespace benchwarmer {
namespace {

std::optional<Figures> costOf(const Module& module, std::string_view declarationName) {
  if (declarationName.empty()) return static_cast<const Figures&>(module);
  for (const Declaration& declaration : module.declarations) {
    if (declaration.name == declarationName) {
      return Figures{.heartbeats = declaration.heartbeats, .wallSeconds = declaration.seconds};
    }
  }
  return std::nullopt;
}

// What the index has under each name. It reads a name's rows, and each version's, only once.
class ItemRecords {
 public:
  ItemRecords(ModuleTable& modules, StepTable& steps, int64_t key)
      : modules_(modules), steps_(steps), key_(key) {}

  std::optional<Figures> costAt(const StoredRun& run, const CostItem& item) {
    if (run.thinned) return std::nullopt;
    Records& records = recordsOf(item);
    const int64_t version = std::prev(records.versions.upper_bound(run.id))->second;
    const auto [cost, isNew] = records.costs.try_emplace(version);
    if (!isNew) return cost->second;
    for (const auto& stored : modules_.load(key_, {version})) {
      if (stored.second.name == item.module) cost->second = costOf(stored.second, item.declaration);
    }
    return cost->second;
  }

  // The item's part in the step to `run`, given its name on one `side`. Nothing if the name means
  // something else on the other side.
  std::optional<ItemStep> stepTo(const StoredRun& run, CostItem ItemStep::*side,
                                 const CostItem& item) {
    const auto [first, end] = recordsOf(item).steps.equal_range(run.id);
    if (first == end) return ItemStep{item, item};
    const auto own = std::find_if(first, end, [&](auto& one) { return one.second.*side == item; });
    return own == end ? std::nullopt : std::optional(own->second);
  }

 private:
  struct Records {
    std::map<int64_t, int64_t> versions;
    std::unordered_multimap<int64_t, ItemStep> steps;
    std::map<int64_t, std::optional<Figures>> costs;  // By version.
  };

  Records& recordsOf(const CostItem& item) {
    const auto [found, isNew] = records_.try_emplace(item);
    if (isNew) found->second = {modules_.changesOf(key_, item.module), steps_.naming(key_, item)};
    return found->second;
  }

  ModuleTable& modules_;
  StepTable& steps_;
  int64_t key_;
  std::map<CostItem, Records> records_;
};

// The item's step to each point, traced both ways from the last point that has it by this name.
// Empty where it did not exist yet, or no longer did.
std::vector<std::optional<ItemStep>> traceItem(const std::vector<HistoryPoint>& points,
                                               const CostItem& named, ItemRecords& records) {
  std::vector<std::optional<ItemStep>> trail(points.size());
  size_t end = points.size();
  while (end > 0 && !records.costAt(points[end - 1].run, named)) --end;
  if (end == 0) return trail;
  CostItem item = named;
  for (size_t i = end; i < points.size(); ++i) {
    const std::optional<ItemStep> step = records.stepTo(points[i].run, &ItemStep::former, item);
    if (!step) break;
    trail[i] = step;
    item = step->item;
  }
  item = named;
  for (size_t i = end; i-- > 0;) {
    const std::optional<ItemStep> step = records.stepTo(points[i].run, &ItemStep::item, item);
    trail[i] = step.value_or(ItemStep{item, item});
    if (!step) break;
    item = step->former;
  }
  return trail;
}

}  // namespace

std::vector<CostPoint> RunStore::costHistory(const Repository& repository, std::string_view module,
                                             std::string_view declaration) {
  std::vector<HistoryPoint> points = history(repository);
  ItemRecords records(state_->runs.modules, state_->steps, repository.key);
  const auto trail = traceItem(points, {std::string(module), std::string(declaration)}, records);
  std::vector<CostPoint> found;
  std::vector<std::optional<double>> growths;
  std::optional<double> growth;  // Since the last point that was found, through thinned ones.
  for (size_t i = 0; i < points.size(); ++i) {
    const std::optional<ItemStep>& step = trail[i];
    if (!step) continue;
    const bool isLinked = growth && points[i].timesAreLinked && declaration.empty();
    growth = isLinked ? std::optional(*growth * step->growth) : std::nullopt;
    if (const std::optional<Figures> cost = records.costAt(points[i].run, step->item)) {
      found.push_back({*cost, std::move(points[i]), *cost, step->item});
      growths.push_back(std::exchange(growth, 1));
    } else if (!points[i].run.thinned) {
      growth.reset();
    }
  }
  for (const MetricRow& row : kMetrics) {
    if (row.unit != MetricUnit::seconds) continue;
    std::vector<TimeReading> readings;
    readings.reserve(found.size());
    for (const CostPoint& point : found) {
      readings.push_back(
          {point[row.metric], growths[readings.size()], uploadMomentOf(point.at.run)});
    }
    size_t index = 0;
    for (const auto& level : steadyLevels(readings)) found[index++].steady[row.metric] = level;
  }
  return found;
}

}  // namespace benchwarmer
