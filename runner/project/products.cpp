#include "runner/project/products.hpp"

#include <fmt/format.h>

#include <exception>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

fs::path asideOf(fs::path file) {
  return file += kAsideExtension;
}

fs::path traceOf(fs::path olean) {
  return olean.replace_extension(".trace");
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
std::vector<fs::path> allProducts(const Workspace& workspace, const fs::path& olean) {
  std::vector<fs::path> files = libraryProducts(olean);
  const fs::path code = workspace.library.parent_path().parent_path() / "ir" /
                        olean.lexically_relative(workspace.library).replace_extension(".c");
  files.push_back(code);
  for (size_t i = 0, count = files.size(); i < count; ++i) {
    files.emplace_back(files[i].string() + ".hash");
  }
  return files;
}

void putModuleBack(const Workspace& workspace, const fs::path& olean) {
  const fs::path trace = traceOf(olean);
  std::vector<fs::path> files = allProducts(workspace, olean);
  files.push_back(trace);
  if (readInputHash(trace).empty()) {
    for (const fs::path& file : files) moveIfThere(asideOf(file), file);
    return;
  }
  // If an edit came in between, the kept files are not those of the inputs that Lake has noted.
  const bool kept = !fs::exists(asideOf(olean));
  if (kept && readInputHash(trace) != readInputHash(asideOf(trace))) removeProducts(olean);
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

ProductsAside::ProductsAside(const Workspace& workspace, const std::vector<fs::path>& oleans)
    : workspace_(workspace) {
  for (const fs::path& olean : oleans) {
    if (!fs::exists(traceOf(olean))) continue;
    moveIfThere(traceOf(olean), asideOf(traceOf(olean)));
    for (const fs::path& file : allProducts(workspace, olean)) moveIfThere(file, asideOf(file));
  }
}

ProductsAside::~ProductsAside() {
  try {
    putProductsBack(workspace_);
  } catch (const std::exception& error) {
    note(fmt::format("Some build products are still set aside: {}", error.what()));
  }
}

void keepFormerProducts(const fs::path& olean) {
  if (!fs::exists(asideOf(olean))) return;
  for (const fs::path& file : libraryProducts(olean)) moveIfThere(asideOf(file), file);
}

void putProductsBack(const Workspace& workspace) {
  for (fs::path file : filesBelow(workspace.library, kAsideExtension)) {
    if (file.replace_extension().extension() == ".trace") {
      putModuleBack(workspace, file.replace_extension(".olean"));
    }
  }
}

}  // namespace benchwarmer
