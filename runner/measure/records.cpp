#include "runner/measure/records.hpp"

#include "analysis/lean/source.hpp"
#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "runner/system/timings.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer {
namespace {

// Change it with any change to what is measured or how it is attributed: old records are then
// measured again instead of being compared with new ones.
constexpr std::string_view kRecordSchema = "benchwarmer.record/v1";
constexpr std::string_view kRecordExtension = ".bench";
constexpr std::string_view kDraftExtension = ".bench-draft";

struct Record {
  std::string key;  // In a draft, the time of the .olean file; in a record, the inputs.
  Module module;
};

fs::path beside(fs::path product, std::string_view extension) {
  return product.replace_extension(extension);
}

void writeRecord(const fs::path& file, const Record& record) {
  json::Writer out;
  out.beginObject().field("schema", kRecordSchema).field("key", record.key);
  writeModuleFields(out, record.module);
  writeFile(file, out.endObject().str());
}

// A damaged file is as good as none: the module is measured again.
std::optional<Record> readRecord(const fs::path& file) try {
  if (!fs::exists(file)) return std::nullopt;
  const json::Document document(readFile(file));
  if (document["schema"].stringOr() != kRecordSchema) return std::nullopt;
  return Record{document["key"].string(), readModule(document.root())};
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
std::string inputsOf(const Project& project, const fs::path& olean) try {
  const fs::path trace = beside(olean, ".trace");
  if (!fs::exists(trace) || !fs::exists(olean)) return "";
  return json::Document(readFile(trace))["depHash"].dump() + unhashedSettings(project);
} catch (const InputError&) {
  return "";
}

void seal(const Project& project, const fs::path& olean, const Module& module) {
  const std::string inputs = inputsOf(project, olean);
  if (inputs.empty() || module.status == ModuleStatus::failed) return;
  writeRecord(beside(olean, kRecordExtension), {inputs, module});
}

std::optional<Module> validRecord(const Project& project, const fs::path& olean) {
  std::optional<Record> record = readRecord(beside(olean, kRecordExtension));
  if (!record || record->key != inputsOf(project, olean)) return std::nullopt;
  return std::move(record->module);
}

// Lake will build the module again.
void forget(const fs::path& olean) {
  for (const std::string_view extension : {kRecordExtension, {".trace"}, {".olean"}}) {
    fs::remove(beside(olean, extension));
  }
}

fs::path buildFolderOf(const Project& project) {
  return project.directory / ".lake/build";
}

size_t countUsableRecords(const Project& built, const Project& target) {
  return std::ranges::count_if(
      filesBelow(buildFolderOf(built), ".olean"), [&](const fs::path& olean) {
        const std::optional<Module> module = validRecord(built, olean);
        return module && fs::exists(target.repository / module->path) &&
               hashSource(readFile(target.repository / module->path)) == module->sourceHash;
      });
}

}  // namespace

std::string hashSource(std::string_view source) {
  constexpr size_t kDigits = 16;
  return sha256(replaceAll(source, "\r\n", "\n")).substr(0, kDigits);
}

void writeDraft(const fs::path& olean, const Module& module) {
  writeRecord(beside(olean, kDraftExtension), {writtenAt(olean), module});
}

void dropUnmeasuredProducts(const Workspace& workspace) {
  // An interrupted run leaves drafts. One still holds if Lake finished with that very .olean file.
  for (const fs::path& file : filesBelow(workspace.library, kDraftExtension)) {
    const fs::path olean = beside(file, ".olean");
    const std::optional<Record> draft = readRecord(file);
    fs::remove(beside(file, kRecordExtension));
    if (draft && draft->key == writtenAt(olean) && !inputsOf(workspace.project, olean).empty() &&
        fs::last_write_time(beside(file, ".trace")) >= fs::last_write_time(file)) {
      seal(workspace.project, olean, draft->module);
    }
    fs::remove(file);
  }
  for (const fs::path& olean : filesBelow(workspace.library, ".olean")) {
    if (!validRecord(workspace.project, olean)) forget(olean);
  }
}

std::optional<Module> collectRecord(const Workspace& workspace, const std::string& moduleName) {
  const fs::path olean = workspace.library / (lean::relativePathOf(moduleName) + ".olean");
  if (std::optional<Record> draft = readRecord(beside(olean, kDraftExtension))) {
    seal(workspace.project, olean, draft->module);
    fs::remove(beside(olean, kDraftExtension));
    return std::move(draft->module);
  }
  std::optional<Module> module = validRecord(workspace.project, olean);
  // If the source is gone, the name now belongs to a dependency and the record is a leftover.
  if (!module || !fs::exists(workspace.project.repository / module->path)) return std::nullopt;
  if (module->status == ModuleStatus::measured) module->status = ModuleStatus::carried;
  return module;
}

void adoptBuildProducts(const Project& source, const Project& target) {
  const PhaseTimer timer(Phase::preparation);
  if (countUsableRecords(source, target) <= countUsableRecords(target, target)) return;
  const fs::path from = buildFolderOf(source);
  const fs::path to = buildFolderOf(target);
  // The target may be the user's own build: only what could vouch for a replaced file is removed.
  for (const fs::path& olean : filesBelow(from, ".olean")) {
    forget(to / olean.lexically_relative(from));
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(from)) {
    if (!entry.is_regular_file()) continue;
    const fs::path copy = to / entry.path().lexically_relative(from);
    fs::create_directories(copy.parent_path());
    fs::remove(copy);
    // Lean replaces an .olean file rather than writing into it, so the large files can be shared.
    if (entry.path().filename().native().find(".olean") != std::string::npos &&
        entry.path().extension() != ".hash") {
      fs::create_hard_link(entry.path(), copy);
    } else {
      fs::copy_file(entry.path(), copy);
    }
  }
}

}  // namespace benchwarmer
