#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "analysis/support/json.hpp"
#include "tests/support/server_process.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {

// The real server, with no App.
struct Served : ::testing::Test {
  static std::string at(int commit, std::string_view rest = "",
                        std::string_view repository = "org/repo") {
    return fmt::format("/{}/{}{}", repository, shaOf(commit), rest);
  }

  void store(const std::string& path, const std::string& archive, const Headers& headers = {}) {
    const HttpReply reply = server.upload(path, archive, headers);
    ASSERT_EQ(reply.status, 200) << reply.body;
  }

  std::string markdown(const std::string& path, const Headers& headers = {}) {
    const HttpReply reply = server.get(path, headers);
    EXPECT_EQ(reply.status, 200) << path << ": " << reply.body;
    return json::Document(reply.body)["markdown"].stringOr();
  }

  // All but the server's own files.
  std::set<fs::path> tree() const {
    std::set<fs::path> found;
    for (const auto& entry : fs::recursive_directory_iterator(server.dataDirectory())) {
      const std::string path = entry.path().lexically_relative(server.dataDirectory());
      if (!path.starts_with("_server") || path.starts_with("_server/spool/")) found.insert(path);
    }
    return found;
  }

  const Headers isPublic = {{"X-Benchwarmer-Visibility", "public"}};
  const Headers isPrivate = {{"X-Benchwarmer-Visibility", "private"}};
  const std::string native = archiveOf(sampleRun());
  const std::string classic = archiveOf(classicFiles());
  ServerProcess server;
};

}  // namespace benchwarmer::testing
