#include "analysis/fix/regressions.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/source_tokens.hpp"

namespace benchwarmer::fix {
namespace {

// From the token that opens the proof to the declaration's last. Where the statement holds such a
// token itself, this starts early, but alike in two theorems that have the same statement.
std::optional<std::string_view> proofTextOf(const Declaration& theorem, const SourceText& source) {
  if (theorem.line == 0 || theorem.endLine < theorem.line) return std::nullopt;
  SourceTokens tokens(
      source.between(source.startOf(theorem.line), source.startOf(theorem.endLine + 1)));
  std::string_view token = tokens.next();
  while (!token.empty() && !isDeclarationKeyword(token)) token = tokens.next();
  const char* start = nullptr;
  const char* stop = tokens.rest().data();
  while (!(token = tokens.next()).empty()) {
    // The space before it comes along, since one proof may begin on a new line and the other not.
    if (start == nullptr && (token == ":=" || token == "|" || token == "where")) start = stop;
    stop = tokens.rest().data();
  }
  if (start == nullptr) return std::nullopt;
  return std::string_view(start, stop);
}

}  // namespace

const Declaration* cheaperInBase(const Declaration& proof, const Module& base) {
  constexpr double kLeastRise = 0.05;
  const Declaration* former = declarationNamed(base, proof.name);
  if (former == nullptr || proof.kind != DeclarationKind::proof || proof.statement == 0 ||
      former->statement != proof.statement || !former->heartbeats || !proof.heartbeats) {
    return nullptr;
  }
  const double rise = *proof.heartbeats - *former->heartbeats;
  return rise >= std::max(kLeastHeartbeats, kLeastRise * *former->heartbeats) ? former : nullptr;
}

std::vector<Proposal> proposeBaseProofs(const Module& head, const SourceText& headSource,
                                        const Module& base, const SourceText& baseSource) {
  std::vector<Proposal> proposals;
  for (const Declaration& theorem : head.declarations) {
    const Declaration* former = cheaperInBase(theorem, base);
    if (former == nullptr || former->text == theorem.text) continue;
    const std::optional<std::string_view> slow = proofTextOf(theorem, headSource);
    const std::optional<std::string_view> quick = proofTextOf(*former, baseSource);
    if (!slow || !quick || *slow == *quick) continue;
    const size_t start = slow->data() - headSource.text().data();
    Edit edit = headSource.replace(start, start + slow->size(), *quick);
    edit.kind = EditKind::regression;
    edit.reason = "The proof that the base has still works.";
    Proposal& proposal = proposals.emplace_back(proposalFor(std::move(edit), head, theorem));
    proposal.expectedHeartbeats = theorem.heartbeats.value_or(0) - former->heartbeats.value_or(0);
    proposal.replacesWholeProof = true;
  }
  return proposals;
}

std::set<std::string> newDeclarations(const Run& base, const Run& head) {
  std::set<std::string> names;
  for (const Module& module : head.modules) {
    const Module* former = findModule(base, module.name);
    if (former != nullptr && former->sourceHash == module.sourceHash) continue;
    for (const Declaration& declaration : module.declarations) {
      if (former == nullptr || declarationNamed(*former, declaration.name) == nullptr) {
        names.insert(declaration.name);
      }
    }
  }
  return names;
}

}  // namespace benchwarmer::fix
