#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "analysis/fix/edit.hpp"

// `benchwarmer.fix/v1`: what `fix --json` prints, and what its artifact holds beside the run.
namespace benchwarmer::fix {

inline constexpr std::string_view kRemediesFile = "benchwarmer/fix.json";
inline constexpr size_t kMaxRemediesBytes = size_t{8} << 20;
inline constexpr size_t kMaxEdits = 500;

std::string toJson(const Remedies& remedies);

// Throws InputError, naming the cause, unless the edit is to a `.lean` file within the repository
// that is no lakefile, and its lines are of bounded size and hide no control character.
void checkEdit(const Edit& edit);

// For text that a fork's job may have written. It checks each edit, and that no two share a line.
// It cannot tell whether the original lines are really in the file.
Remedies readRemedies(std::string_view text);

}  // namespace benchwarmer::fix
