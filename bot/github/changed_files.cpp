#include "bot/github/changed_files.hpp"

#include <fmt/format.h>

#include <charconv>

#include "analysis/support/text.hpp"

namespace benchwarmer::github {
namespace {

std::vector<LineRange> linesShownBy(std::string_view patch) {
  std::vector<LineRange> ranges;
  int next = 0;
  bool continues = false;
  for (const std::string_view line : split(patch, '\n')) {
    if (const size_t plus = line.find('+'); line.starts_with("@@") && plus != line.npos) {
      std::from_chars(line.data() + plus + 1, line.data() + line.size(), next);
    }
    const bool isInNewFile = line.starts_with(' ') || line.starts_with('+');
    if (isInNewFile && !continues) ranges.push_back({next, next});
    if (isInNewFile) ranges.back().last = next++;
    continues = isInNewFile;
  }
  return ranges;
}

}  // namespace

std::vector<ChangedFile> listChangedFiles(const Client& api, const std::string& repositoryPath,
                                          const std::string& base, const std::string& head) {
  // The page holds one commit, but all the files.
  const json::Document comparison =
      api.get(fmt::format("{}/compare/{}...{}?per_page=1", repositoryPath, base, head));
  std::vector<ChangedFile> files;
  for (const json::View file : comparison["files"].items()) {
    files.push_back({file["filename"].string(), linesShownBy(file["patch"].stringOr())});
  }
  return files;
}

}  // namespace benchwarmer::github
