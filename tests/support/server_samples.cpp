#include "tests/support/server_samples.hpp"

#include <fmt/format.h>

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <cmath>
#include <numeric>
#include <random>

#include "storage/archive/artifact.hpp"
#include "storage/system/digest.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer::testing {
namespace {

double inThousandths(double figure) {
  return std::round(figure * 1000) / 1000;
}

double asLeanPrintsIt(double seconds) {
  return std::stod(fmt::format("{:.3g}", seconds * 1000)) * 0.001;
}

}  // namespace

std::string shaOf(int number) {
  return sha256(std::to_string(number)).substr(0, 40);
}

Run sampleRun(int modules, int declarationsEach, unsigned seed) {
  constexpr std::array kWords = {"add", "mul", "comm", "assoc", "map",
                                 "le",  "iff", "zero", "image", "of"};
  std::minstd_rand shape;
  std::minstd_rand figures(seed);
  const auto word = [&] { return kWords[shape() % kWords.size()]; };
  const auto figure = [&](unsigned limit) {
    return static_cast<double>(figures() % (limit * 1000) + 1) / 1000;
  };
  Run run{.toolchain = "leanprover/lean4:v4.33.0"};
  for (int i = 0; i < modules; ++i) {
    Module module{.name = fmt::format("Sample.M{:05}", i),
                  .path = fmt::format("Sample/M{:05}.lean", i),
                  .sourceHash = shaOf(i)};
    module.wallSeconds = figure(30);
    module.cpuSeconds = figure(40);
    module.heartbeats = 0;
    module.peakMemoryBytes = 1e9 + std::round(figure(100'000));
    module.oleanBytes = std::round(figure(100'000));
    module.categorySeconds = {
        {"import", figure(1)}, {"simp", figure(9)}, {"type checking", figure(3)}};
    for (int back = 1; back <= i && back < 1000; back *= 9) {
      module.imports.push_back({run.modules[i - back].name});
    }
    for (int j = 0; j < declarationsEach; ++j) {
      const double heartbeats = figure(5000);
      module.declarations.edit().push_back(
          {fmt::format("{}.{}_{}_{}_{}", module.name, word(), word(), word(), j), 10 * j + 1,
           heartbeats, figure(1), true, std::floor(heartbeats / 9), heartbeats});
      module.heartbeats = std::round((*module.heartbeats + heartbeats) * 1000) / 1000;
    }
    run.modules.push_back(std::move(module));
  }
  return run;
}

std::string archiveOf(const std::vector<ArtifactFile>& files) {
  const TemporaryDirectory folder;
  writeArtifact(folder.path() / "archive", files);
  return readFile(folder.path() / "archive");
}

std::string archiveOf(const Run& run, const Evidence& evidence) {
  return archiveOf(toArtifactFiles(run, evidence));
}

std::vector<ArtifactFile> classicFiles(int seconds) {
  return {{"bench_results/lakeprof.log",
           fmt::format(
               "[1.0] ✔ [1/3] Built Demo.Quick (1.0s)\n[{1}.0] ✔ [2/3] Built Demo.Slow ({0}.0s)\n",
               seconds, seconds + 1)},
          {"bench_results/lakeprof.trace_event",
           fmt::format(R"({{"traceEvents": [ {{"name": "Demo.Slow", "ph": "X", "pid": 0, "tid": 0,)"
                       R"( "ts": 1000000, "dur": {}000000}} ]}})",
                       seconds)},
          {"bench_results/profiles/Demo__Slow.profile",
           fmt::format("[Elab.async] [{}.0] elaborating proof of slow_lemma\n", seconds)}};
}

std::string gzipOf(std::string_view bytes) {
  z_stream stream{};
  deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string tarHeader(std::string_view path, uint64_t size) {
  std::string header(512, '\0');
  const auto put = [&](size_t offset, std::string_view text) {
    header.replace(offset, text.size(), text);
  };
  put(0, path);
  put(100, "0000644");
  put(124, fmt::format("{:011o}", size));
  put(148, "        0");  // The checksum counts its own field as spaces. The 0 is the entry's type.
  put(148, fmt::format("{:07o}", std::accumulate(header.begin(), header.end(), 0)));
  return header;
}

Run withOnePercentChanged(Run run) {
  for (size_t i = 0; i < run.modules.size(); ++i) {
    Module& module = run.modules[i];
    module.status = i % 100 == 0 ? ModuleStatus::measured : ModuleStatus::carried;
    if (module.status == ModuleStatus::carried) continue;
    module.sourceHash = "edited";
    module.declarations.edit()[0].heartbeats = module.declarations[0].heartbeats.value_or(0) + 5000;
    module.heartbeats = module.heartbeats.value_or(0) + 5000;
  }
  return run;
}

Run mathlibLikeRun(int modules) {
  Run run = sampleRun(modules, 50);
  std::mt19937_64 random;
  std::lognormal_distribution<> heartbeats(4, 1.6);
  const auto fingerprint = [&] { return static_cast<Fingerprint>(random() >> 11); };
  for (Module& module : run.modules) {
    for (int i = 0; i < 24; ++i) {
      module.categorySeconds[fmt::format("category number {}", i)] = heartbeats(random) / 1000;
    }
    for (int i = 0; i < 30; ++i) {
      module.linterHeartbeats[fmt::format("Sample.Linter.Style.rule{}.linter", i)] =
          inThousandths(heartbeats(random));
    }
    std::vector<Declaration>& declarations = module.declarations.edit();
    for (Declaration& declaration : declarations) {
      const double cost = inThousandths(heartbeats(random));
      declaration.heartbeats = cost;
      declaration.seconds = inThousandths(cost / 2000);
      declaration.kernelHeartbeats = inThousandths(cost / 9);
      declaration.largestTaskHeartbeats = inThousandths(cost * 0.7);
      declaration.kind = random() % 4 == 0 ? DeclarationKind::definition : DeclarationKind::proof;
      declaration.text = fingerprint();
      declaration.statement = fingerprint();
      declaration.tokens = static_cast<int>(random() % 300);
      declaration.endLine = declaration.line + static_cast<int>(random() % 9);
      if (random() % 4 == 0) declaration.helperOf = declarations.back().name;
    }
    declarations.back().helperOf.clear();
  }
  return run;
}

Run withHalfRebuilt(Run run, unsigned seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<> noise;
  const auto vary = [&](double figure, double share) {
    return figure * std::abs(1 + share * noise(random));
  };
  for (size_t i = 0; i < run.modules.size(); ++i) {
    Module& module = run.modules[i];
    module.status = i % 2 == 0 ? ModuleStatus::measured : ModuleStatus::carried;
    if (module.status == ModuleStatus::carried) continue;
    if (random() % 400 == 0) module.sourceHash = shaOf(static_cast<int>(random() >> 40));
    module.heartbeats = inThousandths(vary(*module.heartbeats, 1e-4));
    module.wallSeconds = vary(*module.wallSeconds, 0.1);
    module.cpuSeconds = vary(*module.cpuSeconds, 0.1);
    module.peakMemoryBytes = std::round(vary(*module.peakMemoryBytes, 0.01));
    for (auto& entry : module.categorySeconds) {
      entry.second = asLeanPrintsIt(vary(entry.second, 0.1));
    }
    for (auto& entry : module.linterHeartbeats) {
      entry.second = inThousandths(vary(entry.second, 1e-4));
    }
    for (Declaration& declaration : module.declarations.edit()) {
      declaration.seconds = inThousandths(vary(*declaration.seconds, 0.1));
      for (double* figure : {&*declaration.heartbeats, &declaration.kernelHeartbeats,
                             &declaration.largestTaskHeartbeats}) {
        *figure = inThousandths(vary(*figure, 1e-4));
      }
    }
  }
  return run;
}

}  // namespace benchwarmer::testing
