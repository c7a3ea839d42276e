#include "storage/runs/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxNameBytes = 100;

std::string printableName(std::string_view text) {
  return percentEncode(text.substr(0, kMaxNameBytes));
}

}  // namespace

bool covers(const Scope& scope, const RepositoryFacts& repository) {
  return scope.empty() || std::ranges::any_of(scope, [&](const std::string& entry) {
           return entry == toLower(repository.owner) || entry == toLower(repository.fullName());
         });
}

const std::filesystem::path& soundArchive(const StoredRun& run) {
  std::error_code missing;
  if (std::filesystem::file_size(run.archive, missing) == run.archiveBytes) return run.archive;
  throw DamagedArchive(fmt::format(
      "the archive of run {} of commit {} is {} on the server's disk: measure the commit again, or "
      "restore the file that `benchwarmer-server doctor` names from a backup",
      run.number, run.commit, missing ? "missing" : "damaged"));
}

CommitFacts overlay(CommitFacts known, const CommitFacts& news) {
  constexpr size_t kMaxTitleBytes = 300;
  if (!news.parent.empty()) known.parent = toLower(news.parent);
  if (news.committedAt != 0) known.committedAt = news.committedAt;
  if (!news.title.empty()) known.title = shorten(news.title, kMaxTitleBytes);
  if (news.pullRequest != 0) known.pullRequest = news.pullRequest;
  if (!news.author.empty()) known.author = shorten(news.author, kMaxNameBytes);
  return known;
}

// The two forms are "Title (#12)" and "Merge pull request #12 from ...".
int pullRequestInTitle(std::string_view title) {
  std::string_view digits;
  if (consumePrefix(title, "Merge pull request #")) {
    digits = title.substr(0, title.find(' '));
  } else if (const size_t start = title.rfind("(#"); start != title.npos && title.ends_with(')')) {
    digits = title.substr(start + 2, title.size() - start - 3);
  }
  const double number = parseNumber(digits).value_or(0);
  return number > 0 && number < 1e9 ? static_cast<int>(number) : 0;
}

bool isRepositoryName(std::string_view text) {
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  return !text.empty() && text.size() <= kMaxNameBytes && text != "." && text != ".." &&
         std::all_of(text.begin(), text.end(), allowed);
}

bool isOwnerName(std::string_view text) {
  return isRepositoryName(text) && text.front() != '-' && text.front() != '_' &&
         text.find('.') == std::string_view::npos;
}

bool isCommitSha(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
}

void requireRepositoryName(std::string_view owner, std::string_view name) {
  if (isOwnerName(owner) && isRepositoryName(name)) return;
  throw InputError(fmt::format("\"{}/{}\" is not a valid owner and repository name",
                               printableName(owner), printableName(name)));
}

void requireCommitSha(std::string_view text) {
  if (isCommitSha(text)) return;
  throw InputError(
      fmt::format("\"{}\" is not a full commit SHA (40 hex digits)", printableName(text)));
}

}  // namespace benchwarmer
