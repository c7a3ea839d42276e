#pragma once

#include <gmock/gmock.h>

#include "storage/database/database.hpp"
#include "storage/runs/run_store.hpp"
#include "storage/system/files.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {

struct RunStoreTest : ::testing::Test {
  RunStoreTest() { open(); }

  void open() {
    store.reset();
    store.emplace(data,
                  [this](const fs::path& file, std::string_view) { skipped.push_back(file); });
  }

  void loseIndex() {
    store.reset();
    removeDatabase(indexFile(data));
    open();
  }

  StoredRun add(const RepositoryFacts& facts, int commit, const benchwarmer::Run& run = sampleRun(),
                bool trusted = true) {
    const TemporaryDirectory spool(spoolDirectory(data));
    writeFile(spool.path() / "upload", archiveOf(run));
    return store->add({facts, {shaOf(commit)}, trusted, spool.path() / "upload"}).second;
  }

  Repository named(std::string_view name = "repo") {
    return store->findRepository("org", name).value();
  }

  std::vector<std::string> historyOf(const Repository& repository) {
    std::vector<std::string> commits;
    for (const HistoryPoint& point : store->history(repository)) {
      commits.push_back(point.commit.sha);
    }
    return commits;
  }

  const RepositoryFacts plain{"org", "repo"};
  TemporaryDirectory folder;
  fs::path data = folder.path() / "data";
  std::vector<fs::path> skipped;
  std::optional<RunStore> store;
};

}  // namespace benchwarmer::testing
