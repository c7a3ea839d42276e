#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "runner/measure/measure_module.hpp"
#include "runner/measure/shadow.hpp"

namespace benchwarmer {

// Measures modules without waiting for the chain of their imports. Lake builds the edited modules
// in a shadow of the project, and is handed the earlier build's products for all others. Any of
// those can then be measured at once, and its provenance tells later whether the figure is exact.
class Speculation {
 public:
  // The modules in `inOrder` are treated as if they were edited.
  Speculation(const Workspace& workspace, const std::vector<std::string>& inOrder);

  const Shadow& shadow() const { return shadow_; }

  // The modules that the earlier build has records of, and for each whether it is treated as
  // edited.
  const Run& earlier() const { return earlier_; }
  const std::vector<bool>& edited() const { return edited_; }

  // Before `buildEdited`: the module will be among those that wait, even if it is up to date.
  void forget(const std::string& module);

  // Which of the steps that compile C or link are run, and timed, although they are up to date.
  enum class CompilerTiming { asLakeDoes, thoseWithoutRecord, all };

  // Throws UnknownTarget.
  void buildEdited(CompilerTiming timing = CompilerTiming::asLakeDoes);

  // Those that Lake wanted built, and that were put off.
  const std::set<std::string>& waiting() const { return waiting_; }

  // Whether a module failed that read nothing but true products.
  bool failsForCertain() const;

  // Several at a time. One that takes far longer than it did is given up, and goes on waiting.
  void measure(std::vector<std::string> modules);

  struct Outcome {
    Run run;  // With earlier figures, or none, for the modules that still wait.
    std::vector<Provenance> provenance;  // In the order of its modules.
  };
  Outcome outcome() const;

  bool wasBuiltInOrder(const std::string& module) const { return inOrder_.contains(module); }

 private:
  struct Entry {
    Module module;
    Products wrote;
    Products offered;
  };

  void readEarlierBuild(const std::vector<std::string>& inOrder);
  void collect(const std::string& name, bool failed);
  bool measureOne(const std::string& name, Entry& entry) const;
  Entry entryOf(const std::string& name, Record record) const;
  Products earlierProductsOf(const std::string& name) const;
  ModulePlace placeOf(const std::string& name) const;

  const Workspace& original_;
  Run facts_;  // A run with no modules.
  Shadow shadow_;
  Run earlier_;
  std::vector<bool> edited_;
  std::map<std::string, Products> recordedProducts_;
  std::map<std::string, Entry> entries_;
  std::set<std::string> inOrder_;
  std::set<std::string> waiting_;
};

}  // namespace benchwarmer
