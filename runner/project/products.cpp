#include "runner/project/products.hpp"

#include <exception>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "runner/system/progress.hpp"
#include "storage/system/digest.hpp"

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

// All but the trace, whose presence is what tells Lake that the others are finished.
std::vector<fs::path> allProducts(const Workspace& workspace, const fs::path& output) {
  std::vector<fs::path> files{output};
  if (isOlean(output)) {
    files = libraryProducts(output);
    files.push_back(cFileOf(workspace, output));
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

std::vector<fs::path> libraryProducts(const fs::path& olean) {
  std::vector<fs::path> files;
  for (const char* extension :
       {".olean", ".olean.server", ".olean.private", ".ilean", ".ir", ".ir.sig"}) {
    files.push_back(fs::path(olean).replace_extension(extension));
  }
  return files;
}

fs::path cFileOf(const Workspace& workspace, const fs::path& olean) {
  return buildFolderOf(workspace) / "ir" /
         olean.lexically_relative(workspace.library).replace_extension(".c");
}

Products digestProducts(const fs::path& olean, const fs::path& cFile) {
  const auto digest = [](const std::vector<fs::path>& files) {
    std::string digests;
    for (const fs::path& file : files) digests += fs::exists(file) ? sha256OfFile(file) : "-";
    return fingerprintOf(digests);
  };
  const auto beside = [&](const char* extension) {
    return fs::path(olean).replace_extension(extension);
  };
  return {.interface = digest({olean}),
          .code = digest({beside(".ir"), beside(".ir.sig")}),
          .hidden = digest({beside(".olean.server"), beside(".olean.private")}),
          .c = digest({cFile})};
}

bool isWorthCopying(const fs::path& file) {
  return file.extension() != kAsideExtension && !file.native().ends_with(".setup.json");
}

void copyProduct(const fs::path& file, const fs::path& copy) {
  fs::create_directories(copy.parent_path());
  fs::remove(copy);
  for (const char* shared : {".olean", ".olean.server", ".olean.private", ".ir", ".ir.sig"}) {
    if (!file.native().ends_with(shared)) continue;
    // One of the builds may be on another disk.
    std::error_code refused;
    fs::create_hard_link(file, copy, refused);
    if (!refused) return;
  }
  fs::copy_file(file, copy);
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
