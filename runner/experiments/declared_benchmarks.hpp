#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/run.hpp"
#include "config/repository_config.hpp"

namespace benchwarmer {

struct DeclaredResults {
  std::vector<BenchmarkResult> head;
  std::map<std::string, std::vector<double>> baseSeconds;  // By name.
};

// Runs each benchmark in `head` and, if there is one, in `base`, sample by sample in turn. One that
// fails in the head has an `error`; one that fails only in the base, as a new one does, has no
// `baseSeconds`. Neither stops the others. A difference that the declared samples leave open gets
// further rounds.
DeclaredResults runDeclaredBenchmarks(
    const std::vector<BenchmarkConfig>& benchmarks, const std::filesystem::path& head,
    const std::optional<std::filesystem::path>& base = std::nullopt);

}  // namespace benchwarmer
