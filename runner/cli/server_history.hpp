#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/model/evidence.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {

// One repository's history on a server. Failures throw, and name the cause.
class ServerHistory {
 public:
  // Takes the token out of the environment, which the project's code would inherit. `repository`
  // is OWNER/NAME, or empty for the name of the checkout's `origin`.
  ServerHistory(const std::string& url, const std::string& repository, const fs::path& checkout);

  // Those that it has a complete run of, by this program's method.
  std::set<std::string> measuredCommits() const;
  // As a run of the default branch.
  void upload(const Artifact& artifact) const;

  std::string pageUrl() const { return url_ + "/" + repository_; }

 private:
  struct Reply {
    int status = 0;
    std::string body;
  };
  Reply send(const std::string& url, const std::vector<std::string>& options) const;

  std::string url_;
  std::string repository_;
  std::string token_;
};

}  // namespace benchwarmer
