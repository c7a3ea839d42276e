#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "storage/system/digest.hpp"
#include "tests/fake_github/api.hpp"
#include "tests/fake_github/diffs.hpp"

// A repository's files, commits and collaborators.
namespace benchwarmer::fake {
namespace {

const Commit& commitAt(const Exchange& exchange, std::string_view ref, int statusIfMissing = 404) {
  const std::string sha = exchange.world.resolve(*exchange.repository, ref);
  if (sha.empty()) throw Refusal(statusIfMissing, fmt::format("No commit found for {}", ref));
  return exchange.world.commits.at(sha);
}

// "blob" or "tree", by path, for all that lies below `folder`, or directly in it.
Strings entriesOf(const Commit& commit, const std::string& folder, bool recursive) {
  Strings entries;
  for (const auto& [path, content] : commit.files) {
    if (!path.starts_with(folder)) continue;
    size_t end = folder.size();
    do {
      end = path.find('/', end + 1);
      entries[path.substr(0, end)] = end == std::string::npos ? "blob" : "tree";
    } while (recursive && end != std::string::npos);
  }
  return entries;
}

Object entryJson(const Exchange& exchange, const Commit& commit, const std::string& path) {
  const std::string url = exchange.world.apiUrl(*exchange.repository);
  const std::string content = lookUp(commit.files, path);
  return alike("url git_url html_url download_url", url) +
         Object{{"type", commit.files.contains(path) ? "file" : "dir"},
                {"name", fs::path(path).filename().string()},
                {"path", path},
                {"sha", sha256(content).substr(0, 40)},
                {"size", content.size()},
                {"_links", alike("git html self", url)}};
}

Response getContents(Exchange& exchange) {
  const Commit& commit = commitAt(exchange, exchange.parameter("ref"));
  const std::string& path = exchange.wildcards[0];
  if (!commit.files.contains(path)) {
    Array listing;
    for (const auto& [entry, type] : entriesOf(commit, path.empty() ? "" : path + "/", false)) {
      listing.emplace_back(entryJson(exchange, commit, entry));
    }
    if (listing.empty()) throw Refusal();
    return reply(listing);
  }
  const std::string& content = commit.files.at(path);
  const std::string encoded = base64(content);
  std::string lines;
  for (size_t i = 0; i < encoded.size(); i += 60) lines += encoded.substr(i, 60) + "\n";
  return reply(entryJson(exchange, commit, path) +
               Object{{"content", lines}, {"encoding", "base64"}});
}

Response getTree(Exchange& exchange) {
  if (exchange.repository->branches.empty()) throw Refusal(409, "Git Repository is empty.");
  const Commit& commit = commitAt(exchange, exchange.wildcards[0]);
  Array tree;
  for (const auto& [path, type] : entriesOf(commit, "", exchange.query.contains("recursive"))) {
    tree.emplace_back(Object{{"path", path},
                             {"type", type},
                             {"mode", type == "blob" ? "100644" : "040000"},
                             {"sha", sha256(path).substr(0, 40)}});
  }
  return reply(Object{{"sha", commit.sha}, {"tree", tree}, {"truncated", false}});
}

Response getCommit(Exchange& exchange) {
  if (exchange.repository->branches.empty()) throw Refusal(409, "Git Repository is empty.");
  const Commit& commit = commitAt(exchange, exchange.wildcards[0], 422);
  return reply(commitJson(exchange.world, *exchange.repository, commit));
}

Response compareCommits(Exchange& exchange) {
  const World& world = exchange.world;
  const std::string& range = exchange.wildcards[0];
  const size_t dots = range.find("...");
  if (dots == std::string::npos) throw Refusal();
  const std::string& base = commitAt(exchange, range.substr(0, dots)).sha;
  const std::string& head = commitAt(exchange, range.substr(dots + 3)).sha;
  const std::string shared = world.mergeBase(base, head);
  if (shared.empty()) throw Refusal(404, "No common ancestor between " + range);
  const auto show = [&](const std::string& sha) {
    return Json(commitJson(world, *exchange.repository, world.commits.at(sha)));
  };
  const auto ahead = world.commitsBetween(base, head);
  const size_t behind = world.commitsBetween(head, base).size();
  Response response = exchange.page(ahead.size(), [&](size_t index) { return show(ahead[index]); });
  const char* status = behind == 0 ? (ahead.empty() ? "identical" : "ahead")
                                   : (ahead.empty() ? "behind" : "diverged");
  response.body = Json(alike("url html_url permalink_url diff_url patch_url",
                             world.webUrl(*exchange.repository)) +
                       alike("ahead_by total_commits", ahead.size()) +
                       Object{{"behind_by", behind},
                              {"status", status},
                              {"base_commit", show(base)},
                              {"merge_base_commit", show(shared)},
                              {"files", changedFilesJson(world, shared, head)},
                              {"commits", Json::raw(response.body)}})
                      .text;
  return response;
}

Response getPermission(Exchange& exchange) {
  const std::string role = roleOf(*exchange.repository, exchange.wildcards[0]);
  const std::string permission = role == "maintain" ? "write" : role == "triage" ? "read" : role;
  return reply(Object{{"permission", permission}, {"role_name", role}, {"user", nullptr}});
}

}  // namespace

std::vector<Route> codeRoutes() {
  return {
      {"GET", "@", "metadata:read",
       [](Exchange& e) { return reply(repositoryJson(e.world, *e.repository)); }},
      {"GET", "@/collaborators/*/permission", "metadata:read", getPermission},
      {"GET", "@/contents/**", "contents:read", getContents},
      {"GET", "@/git/trees/**", "contents:read", getTree},
      {"GET", "@/commits/**", "contents:read", getCommit},
      {"GET", "@/compare/**", "contents:read", compareCommits},
  };
}

}  // namespace benchwarmer::fake
