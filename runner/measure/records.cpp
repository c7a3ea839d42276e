#include "runner/measure/records.hpp"

#include <algorithm>
#include <set>
#include <system_error>

#include "analysis/formats/part_files.hpp"
#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/toolchain_check.hpp"
#include "runner/project/products.hpp"
#include "runner/system/timings.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kRecordSchema = "benchwarmer.record/v3";
constexpr std::string_view kRecordExtension = ".bench";
constexpr std::string_view kDraftExtension = ".bench-draft";

struct KeyedRecord : Record {
  std::string key;  // In a draft, the time of the .olean file; in a record, the inputs.
};

fs::path beside(fs::path product, std::string_view extension) {
  return product.replace_extension(extension);
}

void writeRecord(const fs::path& file, const KeyedRecord& record) {
  json::Writer out;
  out.beginObject().field("schema", kRecordSchema).field("method", kMethod);
  writeProducts(out.field("key", record.key).key("products"), record.products);
  writeModuleFields(out, record.module);
  writeFile(file, out.endObject().str());
}

// A damaged file is as good as none: the module is measured again.
std::optional<KeyedRecord> readRecord(const fs::path& file) try {
  if (!fs::exists(file)) return std::nullopt;
  const json::Document document(readFile(file));
  if (document["schema"].stringOr() != kRecordSchema ||
      document["method"].integerOr(0) != kMethod) {
    return std::nullopt;
  }
  return KeyedRecord{{readModule(document.root()), readProducts(document["products"])},
                     document["key"].string()};
} catch (const InputError&) {
  return std::nullopt;
}

std::string writtenAt(const fs::path& olean) {
  std::error_code missing;
  return std::to_string(fs::last_write_time(olean, missing).time_since_epoch().count());
}

// Lake leaves weak arguments out of its hash, though they can change what Lean does.
std::string unhashedSettings(const Project& project) {
  const std::string lakefile =
      readProjectFile(project, "lakefile.lean") + readProjectFile(project, "lakefile.toml");
  return lakefile.find("weakLeanArgs") == std::string::npos ? "" : hashSource(lakefile);
}

// Empty if Lake has not finished a build of the module.
std::string inputsOf(const Project& project, const fs::path& olean) {
  const std::string hash = inputHashOf(olean);
  return hash.empty() ? "" : hash + unhashedSettings(project);
}

void seal(const Project& project, const fs::path& olean, const Record& record) {
  const std::string inputs = inputsOf(project, olean);
  if (inputs.empty() || record.module.status == ModuleStatus::failed) return;
  writeRecord(beside(olean, kRecordExtension), {record, inputs});
}

std::optional<Record> validRecord(const Project& project, const fs::path& olean) {
  std::optional<KeyedRecord> record = readRecord(beside(olean, kRecordExtension));
  if (!record || record->key != inputsOf(project, olean)) return std::nullopt;
  return record;
}

fs::path buildFolderOf(const Project& project) {
  return project.directory / ".lake/build";
}

size_t countUsableRecords(const Project& built, const Project& target) {
  return std::ranges::count_if(filesBelow(buildFolderOf(built), ".olean"),
                               [&](const fs::path& olean) {
                                 const std::optional<Record> record = validRecord(built, olean);
                                 return record && fitsSource(record->module, target);
                               });
}

// "A/B" for lib/lean/A/B.olean and for ir/A/B.c.o. Empty for a file that is no module's.
std::string moduleOfProduct(std::string_view path) {
  if (!consumePrefix(path, "lib/lean/") && !consumePrefix(path, "ir/")) return "";
  return std::string(path.substr(0, path.find('.', path.rfind('/') + 1)));
}

void copyBuild(const Project& source, const Project& target) {
  const fs::path from = buildFolderOf(source);
  const fs::path to = buildFolderOf(target);
  std::set<std::string> spared;
  std::set<std::string> alike;  // Their records fit as they are.
  for (const fs::path& olean : filesBelow(from, ".olean")) {
    const fs::path path = olean.lexically_relative(from);
    const std::string inputs = inputHashOf(to / path);
    if (!inputs.empty() && inputs == inputHashOf(olean)) {
      if (validRecord(source, olean)) alike.insert(moduleOfProduct(path.native()));
    } else if (inputs.empty() || validRecord(target, to / path)) {
      removeProducts(to / path);
      continue;
    }
    spared.insert(moduleOfProduct(path.native()));
  }
  // Executables and libraries are the user's own work if any of their modules may be.
  if (spared.size() > alike.size()) spared.emplace();
  // A trace vouches for the other files, so an interruption must not find it there before them.
  for (const bool traces : {false, true}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
      const fs::path path = entry.path().lexically_relative(from);
      const fs::path extension = path.extension();
      if (!entry.is_regular_file() || (extension == ".trace") != traces || !isWorthCopying(path) ||
          extension == kDraftExtension) {
        continue;
      }
      const std::string module = moduleOfProduct(path.native());
      const bool isRecord = extension == kRecordExtension || extension == ".uses";
      if (!spared.contains(module) || (isRecord && alike.contains(module))) {
        fs::remove((to / path).string() + ".trace");
        copyProduct(entry.path(), to / path);
      }
    }
  }
}

}  // namespace

std::string hashSource(std::string_view source) {
  constexpr size_t kDigits = 16;
  return sha256(replaceAll(source, "\r\n", "\n")).substr(0, kDigits);
}

void writeDraft(const fs::path& olean, const Record& record) {
  if (record.module.status != ModuleStatus::failed) keepFormerProducts(olean);
  writeRecord(beside(olean, kDraftExtension), {record, writtenAt(olean)});
}

void settleDrafts(const Workspace& workspace) {
  // A draft still holds if Lake finished with that very .olean file.
  for (const fs::path& file : filesBelow(workspace.library, kDraftExtension)) {
    const fs::path olean = beside(file, ".olean");
    const std::optional<KeyedRecord> draft = readRecord(file);
    fs::remove(beside(file, kRecordExtension));
    if (draft && draft->key == writtenAt(olean) && !inputsOf(workspace.project, olean).empty() &&
        fs::last_write_time(beside(file, ".trace")) >= fs::last_write_time(file)) {
      seal(workspace.project, olean, *draft);
    }
    fs::remove(file);
  }
}

std::optional<Record> collectRecord(const Workspace& workspace, const std::string& moduleName) {
  const fs::path olean = oleanOf(workspace, moduleName);
  if (std::optional<KeyedRecord> draft = readRecord(beside(olean, kDraftExtension))) {
    seal(workspace.project, olean, *draft);
    fs::remove(beside(olean, kDraftExtension));
    return draft;
  }
  std::optional<Record> record = carriedRecord(workspace, moduleName);
  // The source may have moved to another of the project's folders.
  if (!record || !fs::exists(workspace.project.repository / record->module.path)) {
    return std::nullopt;
  }
  return record;
}

std::optional<Record> carriedRecord(const Workspace& workspace, const std::string& moduleName) {
  std::optional<Record> record = validRecord(workspace.project, oleanOf(workspace, moduleName));
  if (record && record->module.status == ModuleStatus::measured) {
    record->module.status = ModuleStatus::carried;
  }
  return record;
}

bool hasDraft(const fs::path& olean) {
  return fs::exists(beside(olean, kDraftExtension));
}

bool fitsSource(const Module& module, const Project& project) {
  const fs::path source = project.repository / module.path;
  return fs::exists(source) && hashSource(readFile(source)) == module.sourceHash;
}

void adoptBuildProducts(const Project& source, const Project& target) {
  const PhaseTimer timer(Phase::preparation);
  if (countUsableRecords(source, target) > countUsableRecords(target, target)) {
    copyBuild(source, target);
  }
  // Checking a toolchain takes seconds, and the result says itself which one it is of.
  const fs::path checked = pluginIn(buildFolderOf(source)).parent_path();
  const fs::path unchecked = pluginIn(buildFolderOf(target)).parent_path();
  if (fs::exists(checked) && !fs::exists(unchecked)) {
    fs::create_directories(unchecked);
    fs::copy(checked, unchecked);
  }
}

void replaceBuildProducts(const Project& source, const Project& target) {
  fs::remove_all(buildFolderOf(target));
  seedBuildProducts(source, target);
}

void seedBuildProducts(const Project& source, const Project& target) {
  const PhaseTimer timer(Phase::preparation);
  if (fs::exists(buildFolderOf(source)) && filesBelow(buildFolderOf(target), ".olean").empty()) {
    copyBuild(source, target);
  }
}

}  // namespace benchwarmer
