#include "analysis/formats/compiler_calls.hpp"

#include <fmt/format.h>

#include "analysis/formats/lake_output.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

CompilerJobReader::CompilerJobReader(std::string_view buildFolder, std::string_view packagesFolder)
    : buildFolder_(fmt::format("/{}/", buildFolder)),
      packagesFolder_(fmt::format("/{}/", packagesFolder)) {}

void CompilerJobReader::readLine(std::string_view line) {
  if (const std::optional<JobLine> job = parseJobLine(line)) {
    const bool isOther = job->failed || isModuleName(job->target);
    currentJob_ = isOther ? "" : job->target.substr(0, job->target.find(" (with"));
    return;
  }
  const size_t flag = line.find(" -o ");
  if (currentJob_.empty() || !line.starts_with("trace: ") || flag == std::string_view::npos) return;
  const size_t folder = line.find(buildFolder_, flag);
  if (folder == std::string_view::npos) return;
  if (line.substr(flag, folder - flag).find(packagesFolder_) != std::string_view::npos) return;
  // Lake does not quote, and a name may have spaces. A path, a flag or a response file comes next.
  std::string_view output = line.substr(folder + buildFolder_.size());
  for (const char* next : {" /", " ./", " -", " @"}) output = output.substr(0, output.find(next));
  const bool compiles = line.substr(0, flag).ends_with(" -c");
  jobs_.push_back(
      {currentJob_, compiles ? StepKind::compileC : StepKind::link, std::string(output)});
}

std::vector<std::string> readResponseFile(std::string_view text) {
  std::vector<std::string> arguments;
  for (const std::string_view line : splitLines(text)) {
    std::string& argument = arguments.emplace_back();
    for (size_t at = 1; at + 1 < line.size(); ++at) argument += line[line[at] == '\\' ? ++at : at];
  }
  return arguments;
}

}  // namespace benchwarmer
