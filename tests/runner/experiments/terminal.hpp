#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "analysis/support/json.hpp"
#include "storage/system/files.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer {

// Types commands in an empty folder.
struct AtTheTerminal : ::testing::Test {
  ProcessResult type(std::vector<std::string> words) const {
    words.insert(words.begin(), testing::builtProgram("benchwarmer"));
    return runProcess({std::move(words), folder.path()});
  }

  json::Document jsonOf(std::vector<std::string> words, int exitCode = 0) const {
    words.insert(words.begin() + 1, "--json");
    const ProcessResult result = type(std::move(words));
    EXPECT_EQ(result.exitCode, exitCode) << result.err;
    return json::Document(result.out);
  }

  TemporaryDirectory folder;
};

}  // namespace benchwarmer
