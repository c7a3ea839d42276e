#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "analysis/model/evidence.hpp"
#include "runner/cli/context.hpp"

// Project runs in the local history.
namespace benchwarmer {

// Stores the run and its declared benchmarks, and returns the id that users type.
std::string storeProjectRun(const Context& context, const Artifact& artifact);

// Nothing unless `reference` is the id of a stored run. Throws if that is not a project run.
std::optional<Artifact> findProjectRun(const Context& context, std::string_view reference);

}  // namespace benchwarmer
