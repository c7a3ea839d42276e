#include "analysis/formats/native_artifact.hpp"

#include <fmt/format.h>

#include <utility>

#include "analysis/formats/line_reader.hpp"
#include "analysis/model/bounds.hpp"
#include "analysis/model/normalise.hpp"
#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kRunFile = "benchwarmer/run.jsonl";
constexpr std::string_view kArtifactSchema = "benchwarmer.run/v1";
constexpr size_t kMaxNativeBytes = size_t{512} << 20;

// An item of a few bytes becomes hundreds in memory, so lists are counted before they are read.
void checkListLengths(json::View object) {
  for (const auto& [name, member] : object.members()) {
    if (!member.isArray()) continue;
    bounds::checkCount(member.items().size(), bounds::kDeclarationsInModule, name, "items");
  }
}

class NativeReader : public RunReader {
 public:
  void readFile(std::string_view path, const ChunkSource& source) override {
    if (path != kRunFile) return;
    if (artifact_) throw InputError(fmt::format("the archive holds {} twice", kRunFile));
    LineReader lines(source);
    size_t bytes = 0;
    for (int number = 1; const auto line = lines.next(); ++number) {
      bytes += line->size() + 1;
      if (bytes > kMaxNativeBytes) {
        throw LimitError(fmt::format("{} is over {} MiB", kRunFile, kMaxNativeBytes >> 20));
      }
      try {
        if (!trim(*line).empty()) readLine(json::Document(*line).root());
      } catch (const LimitError&) {
        throw;
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}, line {}: {}", kRunFile, number, error.what()));
      }
    }
  }

  std::optional<Artifact> finish() override {
    if (!artifact_) return std::nullopt;
    if (artifact_->run.modules.empty() && artifact_->run.failure.empty()) {
      throw InputError(fmt::format("{} lists no module", kRunFile));
    }
    normalise(*artifact_);
    return std::move(artifact_);
  }

 private:
  void readLine(json::View object) {
    checkListLengths(object);
    if (artifact_) return tally_.add(artifact_->run.modules.emplace_back(readModule(object)));
    const std::string schema = object["schema"].stringOr();
    if (schema != kArtifactSchema) {
      throw InputError(fmt::format(R"(the schema is "{}", and this version reads "{}")",
                                   shorten(schema, 80), kArtifactSchema));
    }
    artifact_ = readRunFields(object);
    // Were a PR to pass for classic, its seconds would be judged without reruns.
    artifact_->run.format = RunFormat::native;
    artifact_->run.recordedLongestPath.clear();
  }

  std::optional<Artifact> artifact_;
  bounds::Tally tally_;
};

void checkThatItReadsBack(std::string_view lines) {
  NativeReader reader;
  reader.readFile(kRunFile, [&] { return std::exchange(lines, {}); });
  reader.finish();
}

}  // namespace

std::vector<ArtifactFile> toArtifactFiles(const Run& run, const Evidence& evidence) {
  Artifact artifact{run, evidence};
  normalise(artifact);
  json::Writer header;
  writeRunFields(header.beginObject().field("schema", kArtifactSchema), artifact.run,
                 artifact.evidence);
  std::string lines = header.endObject().str() + '\n';
  for (const Module& module : artifact.run.modules) {
    json::Writer line;
    writeModuleFields(line.beginObject(), module);
    lines.append(line.endObject().str()).push_back('\n');
  }
  checkThatItReadsBack(lines);
  std::vector<ArtifactFile> files;
  files.push_back({std::string(kRunFile), std::move(lines)});
  return files;
}

std::unique_ptr<RunReader> makeNativeReader() {
  return std::make_unique<NativeReader>();
}

std::string profilePathInArtifact(std::string_view module) {
  return fmt::format("benchwarmer/profiles/{}.json", percentEncode(module));
}

}  // namespace benchwarmer
