#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "analysis/support/json.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer::workflow {

class HttpError : public std::runtime_error {
 public:
  HttpError(int code, const std::string& message) : std::runtime_error(message), status(code) {}

  int status;  // 0 if there was no answer.
};

// The command has no HTTP of its own, so a program makes each request. It is run with four more
// arguments: `github` or `server`, the method, the path, and a file that holds any body. It puts
// the answer in that file and prints the status. GitHub's paths start below the repository.
// Any status but a success throws HttpError.
class Relay {
 public:
  explicit Relay(std::vector<std::string> program) : program_(std::move(program)) {}

  json::Document github(const std::string& method, const std::string& path,
                        const std::string& body = "") const;
  // Nothing if GitHub knows no such thing.
  std::optional<json::Document> findOnGitHub(const std::string& path) const;
  // The list is that `member` of each page, or the whole page if the name is empty.
  void forEachOnGitHub(const std::string& path, const std::string& member,
                       const std::function<void(json::View)>& see) const;

  json::Document server(const std::string& path) const;
  // The file lasts until the next request.
  fs::path download(const std::string& path) const;

 private:
  fs::path send(const std::string& to, const std::string& method, const std::string& path,
                const std::string& body) const;

  std::vector<std::string> program_;
  TemporaryDirectory folder_;
};

}  // namespace benchwarmer::workflow
