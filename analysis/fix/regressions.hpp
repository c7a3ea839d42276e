#pragma once

#include <set>
#include <string>
#include <vector>

#include "analysis/fix/proposal.hpp"
#include "analysis/fix/source_text.hpp"

namespace benchwarmer::fix {

// The same theorem in `base`, if it has the same statement there and was clearly cheaper.
const Declaration* cheaperInBase(const Declaration& proof, const Module& base);

// Gives each such theorem whose proof was edited the proof that it had.
std::vector<Proposal> proposeBaseProofs(const Module& head, const SourceText& headSource,
                                        const Module& base, const SourceText& baseSource);

// The names that only the head declares: one of them may be what slows a proof that was not edited.
std::set<std::string> newDeclarations(const Run& base, const Run& head);

}  // namespace benchwarmer::fix
