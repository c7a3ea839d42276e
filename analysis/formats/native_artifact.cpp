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
  explicit NativeReader(std::string_view file) : file_(file) {}

  void readFile(std::string_view path, const ChunkSource& source) override {
    if (file_ == kRunFile && path == kPartFile) {
      throw InputError("it is one shard's part of a run. Join all parts with `benchwarmer merge`");
    }
    if (file_ == kRunFile && path == kFirstLookFile) {
      throw InputError(
          "it is a first look, which estimates a run from a sample, and no run itself");
    }
    if (path != file_) return;
    if (artifact_) throw InputError(fmt::format("the archive holds {} twice", file_));
    LineReader lines(source);
    size_t bytes = 0;
    for (int number = 1; const auto line = lines.next(); ++number) {
      bytes += line->size() + 1;
      if (bytes > kMaxNativeBytes) {
        throw LimitError(fmt::format("{} is over {} MiB", file_, kMaxNativeBytes >> 20));
      }
      try {
        if (!trim(*line).empty()) readLine(json::Document(*line).root());
      } catch (const LimitError&) {
        throw;
      } catch (const InputError& error) {
        throw InputError(fmt::format("{}, line {}: {}", file_, number, error.what()));
      }
    }
  }

  std::optional<Artifact> finish() override {
    if (!artifact_) return std::nullopt;
    const Run& run = artifact_->run;
    if (file_ == kRunFile && run.modules.empty() && run.failure.empty() &&
        run.modulesLeftOut == 0) {
      throw InputError(fmt::format("{} lists no module", file_));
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

  std::string_view file_;
  std::optional<Artifact> artifact_;
  bounds::Tally tally_;
};

void checkThatItReadsBack(std::string_view file, std::string_view lines) {
  NativeReader reader(file);
  reader.readFile(file, [&] { return std::exchange(lines, {}); });
  reader.finish();
}

}  // namespace

std::vector<ArtifactFile> toArtifactFiles(const Run& run, const Evidence& evidence,
                                          std::string_view file) {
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
  checkThatItReadsBack(file, lines);
  std::vector<ArtifactFile> files;
  files.push_back({std::string(file), std::move(lines)});
  return files;
}

std::unique_ptr<RunReader> makeNativeReader(std::string_view file) {
  return std::make_unique<NativeReader>(file);
}

std::string profilePathInArtifact(std::string_view module) {
  return fmt::format("benchwarmer/profiles/{}.json", percentEncode(module));
}

}  // namespace benchwarmer
