#include "runner/cli/server_history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

#include "analysis/formats/native_artifact.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "runner/cli/context.hpp"
#include "runner/project/git.hpp"
#include "runner/system/process.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kTokenVariable = "BENCH_AUTH_TOKEN";

std::string_view withoutEnding(std::string_view text, std::string_view ending) {
  return text.ends_with(ending) ? text.substr(0, text.size() - ending.size()) : text;
}

// From "owner/name", or from an address that ends so.
std::string repositoryNameIn(std::string_view address) {
  const std::string path =
      replaceAll(withoutEnding(withoutEnding(trim(address), "/"), ".git"), ":", "/");
  const std::vector<std::string_view> parts = split(path, '/');
  if (parts.size() < 2 || !isOwnerName(parts[parts.size() - 2]) ||
      !isRepositoryName(parts.back())) {
    throw UsageError("name the server's repository with --repository OWNER/NAME");
  }
  return fmt::format("{}/{}", parts[parts.size() - 2], parts.back());
}

[[noreturn]] void throwRefusal(int status, std::string_view body) {
  throw std::runtime_error(
      fmt::format("the server answered HTTP {}: {}", status, shorten(trim(body), 500)));
}

}  // namespace

ServerHistory::ServerHistory(const std::string& url, const std::string& repository,
                             const fs::path& checkout)
    : url_(withoutEnding(trim(url), "/")),
      repository_(repositoryNameIn(
          repository.empty() ? tryGit(checkout, {"remote", "get-url", "origin"}).value_or("")
                             : repository)) {
  if (!toLower(url_).starts_with("http://") && !toLower(url_).starts_with("https://")) {
    throw UsageError("--server must be the server's URL, with its http:// or https://");
  }
  if (const char* token = std::getenv(kTokenVariable)) token_ = trim(token);
  unsetenv(kTokenVariable);
  if (token_.empty()) {
    throw UsageError(fmt::format("set {} to one of the server's upload tokens", kTokenVariable));
  }
}

// The command is linked statically, and so leaves HTTP to curl.
ServerHistory::Reply ServerHistory::send(const std::string& url,
                                         const std::vector<std::string>& options) const {
  const TemporaryDirectory folder;  // Arguments would show the token to other users.
  const fs::path header = folder.path() / "header";
  const fs::path body = folder.path() / "body";
  writeFile(header, "Authorization: Bearer " + token_);
  writeFile(body, "");
  Command curl{{"curl", "--silent", "--show-error", "--globoff", "--retry", "4",
                "--connect-timeout", "30", "--speed-time", "600", "--header", "@" + header.string(),
                "--output", body, "--write-out", "%{http_code}", "--url", url}};
  curl.arguments.insert(curl.arguments.end(), options.begin(), options.end());
  const int status = std::stoi(outputOf(curl));
  return {status, readFile(body)};
}

std::set<std::string> ServerHistory::measuredCommits() const {
  const Reply reply =
      send(fmt::format("{}/-/api/repositories/{}/commits?per_page=10000", url_, repository_), {});
  std::set<std::string> commits;
  if (reply.status == 404) return commits;
  if (reply.status != 200) throwRefusal(reply.status, reply.body);
  const json::Document list(reply.body);
  for (const json::View commit : list["items"].items()) {
    if (commit["method"].integerOr(0) == kMethod) commits.insert(commit["commit"].string());
  }
  return commits;
}

void ServerHistory::upload(const Artifact& artifact) const {
  const TemporaryDirectory folder;
  const fs::path file = folder.path() / "run.tar.gz";
  // The history keeps no profiles, so no trace may promise one.
  Evidence evidence = artifact.evidence;
  evidence.traces.clear();
  writeArtifact(file, toArtifactFiles(artifact.run, evidence));
  const Reply reply = send(pageUrl() + "/" + artifact.run.commit, {"--upload-file", file});
  if (reply.status != 200) throwRefusal(reply.status, reply.body);
}

}  // namespace benchwarmer
