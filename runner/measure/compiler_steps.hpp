#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "analysis/formats/compiler_calls.hpp"
#include "runner/project/workspace.hpp"

// Lake's jobs that compile C or link. The record of each lies beside its output, and is valid for
// as long as that has the same bytes.
namespace benchwarmer {

// Runs the compiler, and writes a record if its output lies in `buildFolder`.
int measureCompiler(const std::vector<std::string>& arguments, const fs::path& buildFolder);

// Make one before the build starts.
class CompilerSteps {
 public:
  explicit CompilerSteps(const Workspace& workspace);

  // Of `lake build --verbose`.
  void readLine(std::string_view line) { reader_.readLine(line); }

  // Each output that was not just measured, unless it has a record and `full` is off.
  std::vector<fs::path> unmeasuredOutputs(bool full) const;

  std::vector<Module> collect() const;

 private:
  std::optional<Module> recordOf(const CompilerJob& job) const;

  fs::path buildFolder_;
  fs::file_time_type started_ = fs::file_time_type::clock::now();
  CompilerJobReader reader_;
};

}  // namespace benchwarmer
