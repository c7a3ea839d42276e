#include "runner/workflow/relay.hpp"

#include <fmt/format.h>

#include "analysis/support/text.hpp"
#include "runner/system/process.hpp"

namespace benchwarmer::workflow {

fs::path Relay::send(const std::string& to, const std::string& method, const std::string& path,
                     const std::string& body) const {
  fs::path file = folder_.path() / "message";
  writeFile(file, body);
  Command command{.arguments = program_, .err = Output::inherit};
  command.arguments.insert(command.arguments.end(), {to, method, path, file.string()});
  const auto status = static_cast<int>(parseNumber(trim(runProcess(command).out)).value_or(0));
  if (status / 100 == 2) return file;
  const std::string answer =
      status == 0 ? "no answer" : fmt::format("HTTP {}: {}", status, shorten(readFile(file), 500));
  throw HttpError(status, fmt::format("{} {} {} got {}", to, method, path, answer));
}

json::Document Relay::github(const std::string& method, const std::string& path,
                             const std::string& body) const {
  const std::string answer = readFile(send("github", method, path, body));
  return json::Document(answer.empty() ? "null" : answer);
}

std::optional<json::Document> Relay::findOnGitHub(const std::string& path) const {
  try {
    return github("GET", path);
  } catch (const HttpError& error) {
    if (error.status == 404 || error.status == 422) return std::nullopt;
    throw;
  }
}

void Relay::forEachOnGitHub(const std::string& path, const std::string& member,
                            const std::function<void(json::View)>& see) const {
  constexpr size_t kPageSize = 100;
  const char separator = path.find('?') == path.npos ? '?' : '&';
  for (int page = 1;; ++page) {
    const json::Document list =
        github("GET", fmt::format("{}{}per_page={}&page={}", path, separator, kPageSize, page));
    const std::vector<json::View> items = (member.empty() ? list.root() : list[member]).items();
    for (const json::View item : items) see(item);
    if (items.size() < kPageSize) return;
  }
}

json::Document Relay::server(const std::string& path) const {
  return json::Document(readFile(download(path)));
}

fs::path Relay::download(const std::string& path) const {
  return send("server", "GET", path, "");
}

}  // namespace benchwarmer::workflow
