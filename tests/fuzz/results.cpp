// The input is a file's path in an artifact, a line end, and the file. Whatever is accepted must
// survive the index's encoding and make reports.
#include "analysis/classic/classic_reader.hpp"
#include "analysis/formats/chrome_trace.hpp"
#include "analysis/formats/native_artifact.hpp"
#include "analysis/report/reports.hpp"
#include "analysis/support/error.hpp"
#include "storage/runs/module_codec.hpp"

using namespace benchwarmer;

namespace {

void useArtifact(const Artifact& artifact) {
  const Run& run = artifact.run;
  for (const Module& module : run.modules) {
    Module decoded = decodeModule(encodeModule(module));
    decoded.status = module.status;
    if (decoded != module) std::abort();
  }
  toChromeTrace(run);
  report::toMarkdown(report::describeRun(artifact));
  Run base = run;
  if (!base.modules.empty()) base.modules.front().declarations.edit().clear();
  report::toMarkdown(report::describeComparison(compareRuns(base, run, artifact.evidence)));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  std::string_view rest(data, size);
  const std::string_view path = rest.substr(0, rest.find('\n'));
  if (path.empty() || path.size() == size) return 0;
  rest.remove_prefix(path.size() + 1);
  const ChunkSource source = [&] {
    const std::string_view chunk = rest.substr(0, 1 + size % 97);
    rest.remove_prefix(chunk.size());
    return chunk;
  };
  for (const auto& reader : {makeNativeReader(), makeClassicReader()}) {
    std::optional<Artifact> artifact;
    try {
      reader->readFile(path, source);
      artifact = reader->finish();
    } catch (const InputError&) {
      return 0;
    }
    if (artifact) useArtifact(*artifact);
  }
  return 0;
}
