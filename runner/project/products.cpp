#include "runner/project/products.hpp"

#include <exception>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

fs::path asideOf(fs::path file) {
  return file += kAsideExtension;
}

bool isOlean(const fs::path& output) {
  return output.extension() == ".olean";
}

fs::path traceOf(fs::path output) {
  return isOlean(output) ? output.replace_extension(".trace") : output += ".trace";
}

std::string readInputHash(const fs::path& trace) try {
  return fs::exists(trace) ? json::Document(readFile(trace))["depHash"].dump() : "";
} catch (const InputError&) {
  return "";
}

void moveIfThere(const fs::path& from, const fs::path& to) {
  if (!fs::exists(from)) return;
  // Renaming one hard link over another to the same file would leave both.
  fs::remove(to);
  fs::rename(from, to);
}

// What Lean writes for importers and editors to read.
std::vector<fs::path> libraryProducts(const fs::path& olean) {
  std::vector<fs::path> files;
  for (const char* extension :
       {".olean", ".olean.server", ".olean.private", ".ilean", ".ir", ".ir.sig"}) {
    files.push_back(fs::path(olean).replace_extension(extension));
  }
  return files;
}

// All but the trace, whose presence is what tells Lake that the others are finished.
std::vector<fs::path> allProducts(const Workspace& workspace, const fs::path& output) {
  std::vector<fs::path> files{output};
  if (isOlean(output)) {
    files = libraryProducts(output);
    files.push_back(buildFolderOf(workspace) / "ir" /
                    output.lexically_relative(workspace.library).replace_extension(".c"));
  }
  for (size_t i = 0, count = files.size(); i < count; ++i) {
    files.emplace_back(files[i].string() + ".hash");
  }
  return files;
}

void putOutputBack(const Workspace& workspace, const fs::path& output) {
  const fs::path trace = traceOf(output);
  std::vector<fs::path> files = allProducts(workspace, output);
  files.push_back(trace);
  if (readInputHash(trace).empty()) {
    for (const fs::path& file : files) moveIfThere(asideOf(file), file);
    return;
  }
  // If an edit came in between, the kept files are not those of the inputs that Lake has noted.
  const bool kept = !fs::exists(asideOf(output));
  if (kept && readInputHash(trace) != readInputHash(asideOf(trace))) removeProducts(output);
  for (const fs::path& file : files) fs::remove(asideOf(file));
}

}  // namespace

std::string inputHashOf(const fs::path& olean) {
  return fs::exists(olean) ? readInputHash(traceOf(olean)) : "";
}

void removeProducts(const fs::path& olean) {
  fs::remove(traceOf(olean));
  fs::remove(olean);
}

std::vector<fs::path> builtModules(const Workspace& workspace) {
  std::vector<fs::path> oleans;
  // With the artifact cache, a built module need have nothing here but its trace and its .ilean.
  for (fs::path file : filesBelow(workspace.library, ".ilean")) {
    oleans.push_back(file.replace_extension(".olean"));
  }
  return oleans;
}

ProductsAside::ProductsAside(const Workspace& workspace, const std::vector<fs::path>& outputs)
    : workspace_(workspace) {
  for (const fs::path& output : outputs) {
    if (!fs::exists(traceOf(output))) continue;
    moveIfThere(traceOf(output), asideOf(traceOf(output)));
    for (const fs::path& file : allProducts(workspace, output)) moveIfThere(file, asideOf(file));
  }
}

ProductsAside::~ProductsAside() {
  try {
    putProductsBack(workspace_);
  } catch (const std::exception& error) {
    note(std::string("Some build products are still set aside: ") + error.what());
  }
}

void keepFormerProducts(const fs::path& olean) {
  if (!fs::exists(asideOf(olean))) return;
  for (const fs::path& file : libraryProducts(olean)) moveIfThere(asideOf(file), file);
}

void putProductsBack(const Workspace& workspace) {
  for (fs::path file : filesBelow(buildFolderOf(workspace), kAsideExtension)) {
    if (file.replace_extension().extension() != ".trace") continue;
    putOutputBack(workspace,
                  file.replace_extension(isWithin(file, workspace.library) ? ".olean" : ""));
  }
}

}  // namespace benchwarmer
