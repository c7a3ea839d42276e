#pragma once

#include <string>
#include <vector>

#include "analysis/model/part.hpp"
#include "runner/project/workspace.hpp"
#include "runner/system/interrupts.hpp"

// Making Lake build a module again, without losing the files that it had. A module is named here by
// the path of its .olean file.
namespace benchwarmer {

inline constexpr std::string_view kAsideExtension = ".aside";

// Lake's hash of the module's source, imports, options and toolchain. Empty if it is not built.
std::string inputHashOf(const fs::path& olean);

// What Lean writes for importers and editors to read. Not every module has all of them.
std::vector<fs::path> libraryProducts(const fs::path& olean);

fs::path cFileOf(const Workspace& workspace, const fs::path& olean);

// `cFile` is empty if Lean wrote none.
Products digestProducts(const fs::path& olean, const fs::path& cFile);

// False for the files of a build folder that no later build reads.
bool isWorthCopying(const fs::path& file);

// Large files that are only ever replaced, and never written into, are shared and not copied.
void copyProduct(const fs::path& file, const fs::path& copy);

// Lake will build the module again. For products that are ours to delete.
void removeProducts(const fs::path& olean);

// Every module of the project that Lake has built.
std::vector<fs::path> builtModules(const Workspace& workspace);

// While it lives, Lake finds these unbuilt: modules, or other outputs such as object files. Each
// one that has not been built again by then gets its files back, also on an interrupt, which must
// reach Lake through `Command::ownGroup`.
class ProductsAside {
 public:
  ProductsAside(const Workspace& workspace, const std::vector<fs::path>& outputs);
  ProductsAside(const ProductsAside&) = delete;
  ProductsAside& operator=(const ProductsAside&) = delete;
  ~ProductsAside();

 private:
  DelayedInterrupts interrupts_;
  const Workspace& workspace_;
};

// Between Lean's exit and Lake's hashing: if the module was set aside, its former files replace the
// new ones. Those can differ in bytes, which would put all that imports the module out of date.
void keepFormerProducts(const fs::path& olean);

// Finishes what a ProductsAside could not, because its process was killed outright.
void putProductsBack(const Workspace& workspace);

}  // namespace benchwarmer
