#include "analysis/model/bounds.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::bounds {

size_t bytesInMemory(const Module& module) {
  constexpr size_t kBytesPerEntry = 80;
  size_t bytes = sizeof module + module.name.size() + module.path.size() +
                 module.sourceHash.size() + module.error.size();
  for (const Import& import : module.imports) bytes += kBytesPerEntry + import.module.size();
  for (const auto* figures : {&module.categorySeconds, &module.linterHeartbeats}) {
    for (const auto& entry : *figures) bytes += kBytesPerEntry + entry.first.size();
  }
  for (const Declaration& declaration : module.declarations) {
    bytes += sizeof declaration + declaration.name.size() + declaration.helperOf.size() +
             declaration.helperOfModule.size();
  }
  return bytes;
}

void Tally::add(const Module& module) {
  checkCount(++modules_, kModules, "the run", "modules");
  checkCount(declarations_ += module.declarations.size(), kDeclarations, "the run", "declarations");
  checkCount((bytes_ += bytesInMemory(module)) >> 20, kBytesInMemory >> 20, "the run",
             "MiB of names and figures");
}

void checkCount(size_t count, size_t most, std::string_view owner, std::string_view things) {
  if (count <= most) return;
  throw LimitError(fmt::format("{} has over {} {}", shorten(owner, 200), most, things));
}

}  // namespace benchwarmer::bounds
