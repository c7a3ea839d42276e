#include "analysis/model/bounds.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <utility>

#include "analysis/model/run_json.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

// One with something in every text and list.
Artifact filledArtifact() {
  Artifact artifact{mathlibLikeRun(2)};
  benchwarmer::Run& run = artifact.run;
  for (Module& module : run.modules) {
    module.declarations.edit().resize(1);
    module.declarations.edit()[0].helperOf = "main";
    module.declarations.edit()[0].helperOfModule = "Other";
    module.categorySeconds = module.linterHeartbeats = {{"key", 1}};
    module.error = "words";
  }
  run.commit = run.branch = run.failure = run.cacheDigest = run.unmetToolchain = "text";
  run.machine = {"os", "cpu"};
  run.dependencies = run.unbuiltSources = {{"key", "text"}};
  run.benchmarks = {{"sort", {1}, {{"key", -1}}, "words"}};
  artifact.evidence.base = "base";
  artifact.evidence.reruns = {{"Sample.M00000", {{1, 1, 1}}, {{1, 1, 1}}}};
  artifact.evidence.traces = {
      {"Sample.M00000", Clock::seconds, {{"proof", {{"key", 1}}}}, {{"proof", {{"key", 1}}}}}};
  return artifact;
}

// As a job would write it that checks nothing.
std::string uncheckedLines(const Artifact& artifact) {
  json::Writer header;
  writeRunFields(header.beginObject().field("schema", "benchwarmer.run/v1"), artifact.run,
                 artifact.evidence);
  std::string lines = header.endObject().str();
  for (const Module& module : artifact.run.modules) {
    json::Writer line;
    writeModuleFields(line.beginObject(), module);
    lines += "\n" + line.endObject().str();
  }
  return lines;
}

Artifact readLines(std::string_view lines) {
  const auto reader = makeNativeReader();
  reader->readFile("benchwarmer/run.jsonl", [&] { return std::exchange(lines, {}); });
  return reader->finish().value();
}

// It tries every text of the format, keys included, so a field that is added unbounded fails it.
TEST(Bounds, EveryTextIsRefusedOrShortened) {
  const std::string lines = uncheckedLines(filledArtifact());
  int shortened = 0;
  for (size_t open = lines.find('"'); open != lines.npos;
       open = lines.find('"', lines.find('"', open + 1) + 1)) {
    const bool isSource = std::string_view(lines).substr(0, open).ends_with("_source\":");
    const std::string padding(2 * (isSource ? bounds::kSourceBytes : bounds::kMessageBytes), 'x');
    try {
      const std::string kept =
          uncheckedLines(readLines(std::string(lines).insert(open + 1, padding)));
      EXPECT_LT(kept.size(), lines.size() + bounds::kMessageBytes + 100) << lines.substr(open, 40);
      shortened += kept.find("xxx…") != kept.npos ? 1 : 0;
    } catch (const InputError& error) {
      EXPECT_LT(std::string_view(error.what()).size(), 500);
    }
  }
  EXPECT_GT(shortened, 10);
}

TEST(Bounds, OverlongNamesStayApartAndStillMatch) {
  auto run = sampleRun(1, 2);
  std::vector<Declaration>& declarations = run.modules[0].declarations.edit();
  for (Declaration& declaration : declarations) declaration.name.insert(0, 5000, 'x');
  declarations[0].helperOf = declarations[1].name;
  const auto read = readLines(toArtifactFiles(run)[0].content).run.modules[0].declarations;
  EXPECT_LE(read[0].name.size(), bounds::kNameBytes);
  EXPECT_NE(read[0].name, read[1].name);
  EXPECT_EQ(read[0].helperOf, read[1].name);
}

TEST(Bounds, TheWriterRefusesJustWhatTheReaderDoes) {
  const auto fill = [](auto& entries) {
    for (size_t i = 0; i <= bounds::kEntries; ++i) entries[std::to_string(i)];
  };
  using Change = std::function<void(benchwarmer::Run&, Evidence&)>;
  const std::vector<std::pair<std::string, Change>> faults = {
      {"`reruns` lists Sample.M00000 twice",
       [](auto&, auto& evidence) { evidence.reruns.push_back({"Sample.M00000"}); }},
      {"`traces` lists Sample.M00000 twice",
       [](auto&, auto& evidence) { evidence.traces.push_back({"Sample.M00000"}); }},
      {"`benchmarks` lists sort twice",
       [](auto& run, auto&) { run.benchmarks.push_back({"sort"}); }},
      {"over 10000 reruns", [](auto&, auto& evidence) { evidence.reruns.resize(12'000); }},
      {"over 1000 samples", [](auto&, auto& evidence) { evidence.reruns[0].head.resize(1001); }},
      {"sort has over 1000 samples",
       [](auto& run, auto&) { run.benchmarks[0].seconds.resize(1001); }},
      {"over 200 benchmarks", [](auto& run, auto&) { run.benchmarks.resize(201); }},
      {"the toolchain is over", [](auto& run, auto&) { run.toolchain.resize(301, 'x'); }},
      {"a module's name is over", [](auto& run, auto&) { run.modules[0].name.resize(301, 'x'); }},
      {"dependencies", [&](auto& run, auto&) { fill(run.dependencies); }},
      {"metrics", [&](auto& run, auto&) { fill(run.benchmarks[0].metrics); }},
      {"linters", [&](auto& run, auto&) { fill(run.modules[0].linterHeartbeats); }},
      {"activities", [&](auto&, auto& evidence) { fill(evidence.traces[0].head[0].activities); }},
      {"lists no module", [](auto& run, auto&) { run = {}; }}};
  for (const auto& fault : faults) {
    Artifact artifact = filledArtifact();
    fault.second(artifact.run, artifact.evidence);
    const auto isRefused = ThrowsMessage<InputError>(HasSubstr(fault.first));
    EXPECT_THAT([&] { readLines(uncheckedLines(artifact)); }, isRefused);
    EXPECT_THAT([&] { toArtifactFiles(artifact.run, artifact.evidence); }, isRefused);
  }
}

TEST(Bounds, AListIsCountedBeforeItIsRead) {
  const std::vector<int> items(bounds::kDeclarationsInModule + 1);
  const std::string lines = fmt::format("{}\n{{\"declarations\": [{}]}}",
                                        uncheckedLines(filledArtifact()), fmt::join(items, ","));
  EXPECT_THROW(readLines(lines), LimitError);
}

TEST(Bounds, ARunIsRefusedAsSoonAsItsModulesAddUpToTooMuch) {
  Module bare;
  bare.declarations.edit().resize(bounds::kDeclarations / 100);
  Module wordy;
  wordy.error.resize(bounds::kBytesInMemory / 100);
  for (const Module& module : {bare, wordy}) {
    bounds::Tally tally;
    for (int i = 0; i < 100; ++i) tally.add(module);
    EXPECT_THROW(tally.add(module), LimitError);
  }
}

}  // namespace
}  // namespace benchwarmer::testing
