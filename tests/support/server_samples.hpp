#pragma once

#include <string>
#include <vector>

#include "analysis/formats/native_artifact.hpp"

// Invented runs and archives, for tests of storing and serving them.
namespace benchwarmer::testing {

std::string shaOf(int number);

// Modules Sample.M00000, Sample.M00001, ... that import earlier ones, with declarations named
// `Sample.M00000.…_0`. The same seed gives the same figures.
Run sampleRun(int modules = 3, int declarationsEach = 2, unsigned seed = 1);

// The bytes of a tar.gz.
std::string archiveOf(const std::vector<ArtifactFile>& files);
std::string archiveOf(const Run& run, const Evidence& evidence = {});

// Two modules, of which `Demo.Slow` takes `seconds`.
std::vector<ArtifactFile> classicFiles(int seconds = 2);

std::string gzipOf(std::string_view bytes);

// One entry's header. Its content follows, padded to a multiple of 512 bytes.
std::string tarHeader(std::string_view path, uint64_t size);

// As after a pull request: every hundredth module has a dearer proof, and the rest are carried.
Run withOnePercentChanged(Run run);

// Fifty declarations a module, with every field that the command fills in. As in Mathlib, most are
// cheap and a few are dear, and each module has a few dozen categories and linters.
Run mathlibLikeRun(int modules);

// As after a push: a few modules are edited, and every second one is built again. In those, all
// heartbeats differ by about 0.01% and all times by about 10%.
Run withHalfRebuilt(Run run, unsigned seed);

}  // namespace benchwarmer::testing
