#include "storage/runs/module_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <iterator>

#include "storage/runs/module_codec.hpp"
#include "storage/runs/packed_bytes.hpp"
#include "storage/system/digest.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kModuleDigestDigits = 32;

template <typename Ids>
std::string idsAsJson(const Ids& ids) {
  return fmt::format("[{}]", fmt::join(ids, ","));
}

}  // namespace

ModuleTable::Versions ModuleTable::store(int64_t key, const std::vector<Module>& modules) {
  Versions versions;
  while (versions.size() < modules.size()) {
    index_.transaction([&] {
      for (size_t written = 0; written < kBytesPerFlush && versions.size() < modules.size();) {
        versions.push_back(storeOne(key, modules[versions.size()], written));
      }
    });
  }
  return versions;
}

int64_t ModuleTable::nameId(int64_t key, const std::string& name) {
  const auto known =
      index_.queryOne("SELECT id FROM module_names WHERE repository = ? AND name = ?", key, name);
  if (known) return known->integer(0);
  return index_.insert("INSERT INTO module_names (repository, name) VALUES (?, ?)", key, name);
}

// The first build of a source is stored whole, and later ones as their differences from it.
int64_t ModuleTable::storeOne(int64_t key, const Module& module, size_t& bytesWritten) {
  const int64_t name = nameId(key, module.name);
  std::string encoded = encodeModule(module);
  const std::string digest =
      boost::algorithm::unhex(sha256(encoded).substr(0, kModuleDigestDigits));
  const auto known = index_.queryOne("SELECT id FROM modules WHERE name = ? AND digest = ?", name,
                                     SqlBlob{digest});
  if (known) return known->integer(0);

  std::optional<int64_t> reference;
  if (const auto whole = index_.queryOne(
          "SELECT id, encoded FROM modules INDEXED BY whole_modules"
          " WHERE name = ? AND source_hash = ? AND reference IS NULL ORDER BY id DESC LIMIT 1",
          name, module.sourceHash)) {
    std::string changes = encodeModule(module, decodeModule(unpackBytes(whole->text(1), index_)));
    // Where they save little, as after a change of method, a new reference serves better.
    if (changes.size() < encoded.size() * 2 / 3) {
      encoded = std::move(changes);
      reference = whole->integer(0);
    }
  }
  bytesWritten += encoded.size();
  return index_.insert(
      "INSERT INTO modules (name, digest, reference, source_hash, encoded) VALUES (?, ?, ?, ?, ?)",
      name, SqlBlob{digest}, reference, reference ? "" : module.sourceHash,
      SqlBlob{packBytes(encoded)});
}

std::unordered_map<int64_t, Module> ModuleTable::load(int64_t key, const Versions& versions) {
  std::unordered_map<int64_t, Module> modules;
  for (const SqlRow& row :
       index_.query("SELECT version.id, version.encoded, whole.encoded FROM json_each(?) AS wanted"
                    " CROSS JOIN modules AS version ON version.id = wanted.value"
                    " CROSS JOIN module_names ON module_names.id = version.name AND repository = ?"
                    " LEFT JOIN modules AS whole ON whole.id = version.reference",
                    idsAsJson(versions), key)) {
    Module reference = row.isNull(2) ? Module{} : decodeModule(unpackBytes(row.text(2), index_));
    modules.emplace(row.integer(0),
                    decodeModule(unpackBytes(row.text(1), index_), std::move(reference)));
  }
  return modules;
}

void ModuleTable::recordChanges(int64_t runId, Versions before, Versions after) {
  std::ranges::sort(before);
  std::ranges::sort(after);
  const auto record = [&](const Versions& having, const Versions& lacking, bool arrives) {
    Versions changed;
    std::ranges::set_difference(having, lacking, std::back_inserter(changed));
    index_.execute(
        "INSERT OR REPLACE INTO module_changes (name, run, module) SELECT name, ?, iif(?, id, NULL)"
        " FROM modules WHERE id IN (SELECT value FROM json_each(?))",
        runId, arrives, idsAsJson(changed));
  };
  record(before, after, false);
  record(after, before, true);
}

std::map<int64_t, int64_t> ModuleTable::changesOf(int64_t key, std::string_view module) {
  std::map<int64_t, int64_t> versions = {{0, 0}};
  for (const SqlRow& row :
       index_.query("SELECT run, module FROM module_changes WHERE name ="
                    " (SELECT id FROM module_names WHERE repository = ? AND name = ?)",
                    key, module)) {
    versions[row.integer(0)] = row.integer(1);
  }
  return versions;
}

void ModuleTable::dropUnused(int64_t key, const std::set<int64_t>& alsoUsed) {
  // A change is of no more use once only thinned runs come between it and the next.
  index_.execute(
      "DELETE FROM module_changes AS change"
      " WHERE name IN (SELECT id FROM module_names WHERE repository = ?1)"
      " AND (SELECT thinned FROM runs WHERE id = change.run)"
      " AND (SELECT min(run) FROM module_changes WHERE name = change.name AND run > change.run)"
      "  <= (SELECT min(id) FROM runs WHERE repository = ?1 AND id > change.run"
      "      AND trusted AND NOT partial AND NOT thinned)",
      key);
  index_.execute(
      "WITH names AS (SELECT id FROM module_names WHERE repository = ?1),"
      " used AS (SELECT module AS id FROM module_changes WHERE name IN names AND module IS NOT NULL"
      "  UNION SELECT value FROM json_each(?2))"
      " DELETE FROM modules WHERE name IN names AND id NOT IN used AND id NOT IN"
      "  (SELECT reference FROM modules WHERE id IN used AND reference IS NOT NULL)",
      key, idsAsJson(alsoUsed));
  index_.execute(
      "DELETE FROM module_names WHERE repository = ?"
      " AND NOT EXISTS (SELECT 1 FROM modules WHERE modules.name = module_names.id)",
      key);
}

}  // namespace benchwarmer
