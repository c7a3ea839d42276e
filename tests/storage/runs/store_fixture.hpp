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
    return add({facts, {shaOf(commit)}, trusted}, run);
  }

  StoredRun add(Upload upload, const benchwarmer::Run& run = sampleRun()) {
    const TemporaryDirectory spool(spoolDirectory(data));
    upload.file = spool.path() / "upload";
    writeFile(upload.file, archiveOf(run));
    return store->add(upload).second;
  }

  // What the tree says must be enough to meet them.
  void expectNowAndAfterRebuild(const std::function<void()>& expectations) {
    expectations();
    loseIndex();
    store->catchUp();
    SCOPED_TRACE("after the rebuild");
    expectations();
  }

  int64_t askIndex(std::string_view sql) {
    return Database(indexFile(data)).query(sql).at(0).integer(0);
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
