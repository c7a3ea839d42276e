#include "storage/runs/step_table.hpp"

#include <map>
#include <utility>

#include "analysis/support/error.hpp"

namespace benchwarmer {
namespace {

const std::string kSelectItemSteps =
    "SELECT module, declaration, former_module, former_declaration, growth, run FROM item_steps ";

ItemStep toItemStep(const SqlRow& row) {
  return {{row.text(0), row.text(1)}, {row.text(2), row.text(3)}, row.number(4)};
}

std::map<std::string, double> numbersByName(json::View object) {
  std::map<std::string, double> numbers;
  for (const auto& [name, number] : object.members()) numbers.emplace(name, number.number());
  return numbers;
}

}  // namespace

std::string writeStep(const StoredStep& step) {
  json::Writer out;
  out.beginObject().field("base", step.base).field("baseRun", step.baseNumber);
  out.field("headRun", step.headNumber).field("doubt", step.doubt);
  for (const MetricRow& row : kMetrics) {
    if (step.growth[row.metric]) out.field(row.totalKey, step.growth[row.metric]);
  }
  out.field("benchmarks", step.benchmarkGrowth).field("oneSided", step.oneSidedHeartbeats);
  out.objects("items", step.items, [&](const ItemStep& one) {
    out.field("module", one.item.module).field("declaration", one.item.declaration);
    out.field("formerModule", one.former.module).field("formerName", one.former.declaration);
    out.field("growth", one.growth);
  });
  return out.endObject().str();
}

StoredStep readStep(json::View object) {
  StoredStep step;
  step.base = object["base"].string();
  step.baseNumber = static_cast<int>(object["baseRun"].integer());
  step.headNumber = static_cast<int>(object["headRun"].integer());
  step.doubt = object["doubt"].string();
  for (const MetricRow& row : kMetrics) {
    step.growth[row.metric] = object[row.totalKey].optionalNumber();
  }
  step.benchmarkGrowth = numbersByName(object["benchmarks"]);
  step.oneSidedHeartbeats = numbersByName(object["oneSided"]);
  for (const json::View one : object["items"].items()) {
    step.items.push_back({{one["module"].string(), one["declaration"].string()},
                          {one["formerModule"].string(), one["formerName"].string()},
                          one["growth"].number()});
  }
  return step;
}

StoredStep StepTable::readTotals(const std::string& text) try {
  return readStep(json::Document(text).root());
} catch (const InputError& error) {
  index_.throwDamaged(error.what());
}

void StepTable::save(int64_t runId, StoredStep step) {
  const std::vector<ItemStep> items = std::exchange(step.items, {});
  index_.transaction([&] {
    if (!index_.queryOne("SELECT 1 FROM runs WHERE id = ?", runId)) return;
    index_.execute("DELETE FROM steps WHERE run = ?", runId);
    index_.execute("INSERT INTO steps (run, totals) VALUES (?, ?)", runId, writeStep(step));
    for (const ItemStep& one : items) {
      index_.execute("INSERT OR IGNORE INTO item_steps VALUES (?, ?, ?, ?, ?, ?)", runId,
                     one.item.module, one.item.declaration, one.former.module,
                     one.former.declaration, one.growth);
    }
  });
}

std::optional<StoredStep> StepTable::whole(int64_t runId) {
  const auto totals = index_.queryOne("SELECT totals FROM steps WHERE run = ?", runId);
  if (!totals) return std::nullopt;
  StoredStep step = readTotals(totals->text(0));
  for (const SqlRow& row : index_.query(kSelectItemSteps + "WHERE run = ?", runId)) {
    step.items.push_back(toItemStep(row));
  }
  return step;
}

StepTable::ByRun StepTable::withoutItems(int64_t key) {
  ByRun steps;
  for (const SqlRow& row : index_.query(
           "SELECT run, totals FROM runs JOIN steps ON run = id WHERE repository = ?", key)) {
    steps.emplace(row.integer(0), readTotals(row.text(1)));
  }
  return steps;
}

std::unordered_multimap<int64_t, ItemStep> StepTable::naming(int64_t key, const CostItem& item) {
  std::unordered_multimap<int64_t, ItemStep> steps;
  for (const SqlRow& row :
       index_.query(kSelectItemSteps + "CROSS JOIN runs ON id = run WHERE repository = ?1"
                                       " AND (module = ?2 AND declaration = ?3"
                                       " OR former_module = ?2 AND former_declaration = ?3)",
                    key, item.module, item.declaration)) {
    steps.emplace(row.integer(5), toItemStep(row));
  }
  return steps;
}

}  // namespace benchwarmer
