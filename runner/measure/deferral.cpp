#include "runner/measure/deferral.hpp"

#include "analysis/support/json.hpp"
#include "runner/project/products.hpp"

namespace benchwarmer {
namespace {

fs::path deferralMarkOf(fs::path olean) {
  return olean.replace_extension(".bench-defer");
}

fs::path deferralFolderOf(fs::path olean) {
  return olean.replace_extension(".bench-call");
}

}  // namespace

void markForDeferral(const fs::path& olean, const fs::path& formerOlean, const fs::path& formerC) {
  json::Writer out;
  out.beginObject().field("olean", formerOlean.native()).field("c", formerC.native());
  writeFile(deferralMarkOf(olean), out.endObject().str());
}

bool deferIfMarked(const LeanCall& call, const fs::path& olean) {
  // With `compiler.postponeCompile`, Lake has another program make the C, which is not ours to
  // skip.
  const std::optional<std::string> cFile = call.valueOf("-c");
  if (!cFile || call.valueOf("-b") || !fs::exists(deferralMarkOf(olean))) return false;
  const json::Document mark(readFile(deferralMarkOf(olean)));
  for (const fs::path& file : libraryProducts(mark["olean"].view())) {
    if (fs::exists(file)) copyProduct(file, olean.parent_path() / file.filename());
  }
  copyProduct(mark["c"].view(), *cFile);
  saveLeanCall(call, deferralFolderOf(olean));
  // It lists every import's files, so two copies for each module would fill a runner's disk.
  if (const std::optional<std::string> setup = call.valueOf("--setup")) fs::remove(*setup);
  return true;
}

bool wasDeferred(const fs::path& olean) {
  return fs::exists(deferralFolderOf(olean));
}

LeanCall deferredCall(const Workspace& workspace, const fs::path& olean) {
  const fs::path folder = deferralFolderOf(olean);
  LeanCall call = loadLeanCall(workspace, folder);
  std::vector<std::string>& arguments = call.command.arguments;
  for (size_t i = 1; i < arguments.size(); ++i) {
    const std::string& flag = arguments[i - 1];
    if (flag == "-o" || flag == "-i" || flag == "-c") {
      arguments[i] = folder / fs::path(arguments[i]).filename();
    }
  }
  return call;
}

void discardDeferredCall(const fs::path& olean) {
  fs::remove_all(deferralFolderOf(olean));
}

}  // namespace benchwarmer
