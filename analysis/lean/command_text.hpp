#pragma once

#include <string>
#include <string_view>

#include "analysis/model/run.hpp"

// What the source text of one command says of it.
namespace benchwarmer::lean {

// Without comments, the space between tokens, and the «quotes» around names.
std::string squeeze(std::string_view text);

int countTokens(std::string_view text);

// Fills in all that follows from the text: the kind, the fingerprints, the length, whether it is
// private, and the lines, counting from `firstLine`, which is 0 if unknown.
Declaration describeCommand(std::string_view text, int firstLine);

// Whether Lean may use it where no source names it: it is an instance, or has an attribute.
bool isUsedImplicitly(std::string_view text);

// A name for a command that gives itself none: its first words, past attributes and `… in`.
std::string headingOf(std::string_view text);

// With its last words too, which tell it from others that have the same heading.
std::string longHeadingOf(std::string_view text);

}  // namespace benchwarmer::lean
