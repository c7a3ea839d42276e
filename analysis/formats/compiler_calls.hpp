#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/model/run.hpp"

namespace benchwarmer {

// A job of Lake's that runs a C compiler, to compile or to link.
struct CompilerJob {
  std::string name;  // "Main:c.o", "tool:exe"
  StepKind kind = StepKind::compileC;
  std::string output;  // From the build folder.

  bool operator==(const CompilerJob&) const = default;
};

// Finds them in the output of `lake build --verbose`, which also repeats the command of a job that
// is up to date. That command may have run in another checkout, so only the end of a path counts.
class CompilerJobReader {
 public:
  // `buildFolder` is from the package's folder: ".lake/build".
  CompilerJobReader(std::string_view buildFolder, std::string_view packagesFolder);

  void readLine(std::string_view line);
  const std::vector<CompilerJob>& jobs() const { return jobs_; }

 private:
  std::string buildFolder_;
  std::string packagesFolder_;
  std::string currentJob_;
  std::vector<CompilerJob> jobs_;
};

// The arguments in a response file as Lake writes it: one to a line, in quotes.
std::vector<std::string> readResponseFile(std::string_view text);

}  // namespace benchwarmer
