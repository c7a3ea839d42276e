#include "storage/archive/artifact.hpp"

#include <gmock/gmock.h>

#include "analysis/support/error.hpp"
#include "runner/system/process.hpp"
#include "storage/archive/tar_reader.hpp"
#include "storage/system/files.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

using ::testing::HasSubstr;

struct ArtifactTest : ::testing::Test {
  benchwarmer::Run read(const std::string& bytes) {
    writeFile(file, bytes);
    return readArtifact(file).run;
  }

  std::string refusalOf(const std::string& bytes) {
    try {
      read(bytes);
      return "accepted";
    } catch (const InputError& error) {
      return error.what();
    }
  }

  // Packs the classic files with the system's tar.
  std::string plainTar(std::vector<std::string> arguments) {
    for (const ArtifactFile& entry : classicFiles()) writeFile(tree / entry.path, entry.content);
    arguments.insert(arguments.begin(), {"tar", "-c"});
    return runProcess({.arguments = arguments, .directory = tree}).out;
  }

  TemporaryDirectory folder;
  fs::path file = folder.path() / "run.tar.gz";
  fs::path tree = folder.path() / "tree";
};

TEST_F(ArtifactTest, OurOwnComesBackWhole) {
  const auto run = sampleRun(30, 100);
  auto files = toArtifactFiles(run);
  const std::string path = "profiles/«é»" + std::string(200, 'x');
  files.push_back({path, "profile"});
  EXPECT_EQ(read(archiveOf(files)), run);
  EXPECT_EQ(readArtifactFile(file, path), "profile");
  EXPECT_EQ(readArtifactFile(file, "missing"), std::nullopt);
}

TEST_F(ArtifactTest, OrdinaryVariantsReadTheSame) {
  const auto expected = read(archiveOf(classicFiles()));
  ASSERT_EQ(expected.modules.size(), 2);
  writeFile(tree / "bench_results/._lakeprof.log", "resource fork");
  writeFile(tree / "bench_results/profiles/._Demo__Slow.profile", "resource fork");
  writeFile(tree / "bench_results/Grüße.txt", "");
  fs::create_symlink("nowhere", tree / "bench_results/profiles/Link.profile");
  for (const char* format : {"--format=pax", "--format=gnu", "--format=ustar"}) {
    EXPECT_EQ(read(gzipOf(plainTar({format, "."}))), expected) << format;
  }
  const std::string tar = plainTar({"bench_results"});
  EXPECT_EQ(read(gzipOf(tar) + std::string(600'000, '\0')), expected);
  EXPECT_EQ(read(gzipOf(tar.substr(0, 700)) + gzipOf("") + gzipOf(tar.substr(700))), expected);

  auto reversed = classicFiles();
  std::reverse(reversed.begin(), reversed.end());
  EXPECT_EQ(read(archiveOf(reversed)), expected);
}

TEST_F(ArtifactTest, EachKindOfDamageIsNamed) {
  const std::string tar = plainTar({"bench_results"});
  const std::string sound = gzipOf(tar);
  std::string wrongChecksum = sound;
  wrongChecksum[sound.size() - 6] ^= 1;
  EXPECT_THAT(refusalOf(""), HasSubstr("empty"));
  EXPECT_THAT(refusalOf(tar), HasSubstr("not a gzip"));
  EXPECT_THAT(refusalOf(wrongChecksum), HasSubstr("CRC"));
  EXPECT_THAT(refusalOf(sound + "more"), HasSubstr("other data"));
  EXPECT_THAT(refusalOf(gzipOf(std::string(2000, 'x'))), HasSubstr("tar"));
  EXPECT_THAT(refusalOf(gzipOf(tarHeader("bench_results/lakeprof.log", 9000) + "cut")),
              HasSubstr("tar"));
  EXPECT_THAT(refusalOf(archiveOf({{"README", "hello"}})), HasSubstr("no results"));
  for (size_t size = 2; size < sound.size(); size += 7) {
    EXPECT_THAT(refusalOf(sound.substr(0, size)), HasSubstr("truncated")) << size;
  }
}

TEST_F(ArtifactTest, NoFlippedBitChangesTheResult) {
  const std::string sound = archiveOf(classicFiles());
  const auto expected = read(sound);
  for (size_t i = 0; i < sound.size(); ++i) {
    std::string flipped = sound;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << i % 8));
    if (refusalOf(flipped) == "accepted") {
      EXPECT_EQ(read(flipped), expected) << i;
    }
  }
}

TEST_F(ArtifactTest, TooManyEntriesAreRefused) {
  std::string thousand;
  for (int i = 0; i < 1000; ++i) thousand += tarHeader(std::to_string(i), 0);
  const std::string member = gzipOf(thousand);
  std::string archive;
  for (int i = 0; i <= kMaxArchiveEntries / 1000; ++i) archive += member;
  EXPECT_THAT(refusalOf(archive), HasSubstr("entries"));
}

}  // namespace
}  // namespace benchwarmer::testing
