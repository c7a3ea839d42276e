#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/fix/proofs/trials.hpp"
#include "analysis/fix/source_text.hpp"

// Writing a tactic into a file as its author would: within 100 columns, and on few lines.
namespace benchwarmer::fix {

// Nothing if it does not fit, or is what is there.
std::optional<Edit> placeTactic(const SourceText& source, StepRange step,
                                const std::string& tactic);

// Turns `whole`, which reads `first <;> step` and has its lines to itself, into `first` and a
// bullet for each of its goals. Nothing if it is of another form.
std::optional<Edit> placeCases(const SourceText& source, StepRange whole, StepRange step,
                               const std::vector<std::string>& tactics);

}  // namespace benchwarmer::fix
