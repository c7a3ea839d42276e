#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/lean/attribution.hpp"

// Which declarations mention which, and from that, which are only helpers of another.
namespace benchwarmer::lean {

// A use by something that is not a declaration, or by whatever finds an instance or a simp lemma.
inline constexpr int kAnyUser = -1;

// For one module: by the defining module and the constant, the indices of the declarations that use
// it.
using Uses = std::map<std::string, std::map<std::string, std::vector<int>>>;

// `module` has the profile's declarations. Constants from outside the project are left out.
Uses usesIn(const Module& module, const AttributedProfile& profile,
            const std::vector<Reference>& references,
            const std::function<bool(const std::string& module)>& isOfProject);

std::string writeUses(const Uses& uses);
Uses readUses(std::string_view json);

// Fills in each declaration's `helperOf`. It asks for the uses of each Lean module once.
void findHelpers(Run& run, const std::function<Uses(const Module&)>& usesOf);

}  // namespace benchwarmer::lean
