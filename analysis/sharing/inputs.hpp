#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "analysis/model/import_graph.hpp"
#include "analysis/model/part.hpp"

// Which products a module reads. These are Lake's own rules for when to build it again. All lists
// are in the order of the run's modules.
namespace benchwarmer {

// A digest for each module, which differs exactly when something that it reads does.
class InputDigests {
 public:
  InputDigests(const Run& run, const ImportGraph& graph);

  // Each of its imports must have been settled.
  Fingerprint of(size_t module);
  // After `of`.
  void settle(size_t module, const Products& products) { products_[module] = products; }

 private:
  static constexpr size_t kSights = 5;

  const Run& run_;
  const ImportGraph& graph_;
  std::vector<Products> products_;
  std::vector<std::array<Fingerprint, kSights>> beyond_;
};

std::vector<Fingerprint> inputDigests(const Run& run, const ImportGraph& graph,
                                      const std::vector<Products>& products);

// The modules in which one of the `readers` can see a difference between the two sets of products.
std::vector<bool> changesSeenBy(const Run& run, const ImportGraph& graph,
                                const std::vector<bool>& readers, const std::vector<Products>& one,
                                const std::vector<Products>& other);

// The modules that Lake builds again if all products of the `edited` ones change, and no others do.
// The edited ones are among them.
std::vector<bool> reachOf(const Run& run, const ImportGraph& graph,
                          const std::vector<bool>& edited);

}  // namespace benchwarmer
