#include "analysis/fix/check/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include "analysis/fix/remedies_json.hpp"
#include "analysis/support/error.hpp"

namespace benchwarmer::fix {
namespace {

bool isOfProof(const Proposal& proposal) {
  return proposal.edit.kind == EditKind::proof || proposal.edit.kind == EditKind::regression;
}

bool shareAProof(const Proposal& one, const Proposal& other) {
  return isOfProof(one) && isOfProof(other) && one.module == other.module &&
         one.edit.declaration == other.edit.declaration;
}

bool clash(const Proposal& one, const Proposal& other) {
  return overlap(one.edit, other.edit) ||
         (shareAProof(one, other) && (one.replacesWholeProof || other.replacesWholeProof));
}

bool cannotBeOffered(const Proposal& proposal) try {
  checkEdit(proposal.edit);
  return false;
} catch (const InputError&) {
  return true;
}

}  // namespace

EditSelection::EditSelection(const Run& before, std::vector<Proposal> proposals)
    : before_(before), proposals_(std::move(proposals)) {
  std::erase_if(proposals_, cannotBeOffered);
  std::ranges::stable_sort(proposals_, std::greater(), [](const Proposal& proposal) {
    return std::tuple(proposal.edit.kind == EditKind::imports, proposal.replacesWholeProof,
                      proposal.expectedHeartbeats);
  });
  proposals_.resize(std::min(proposals_.size(), kMaxEdits));
}

std::vector<size_t> EditSelection::activeIndices() const {
  std::vector<size_t> indices;
  for (size_t i = 0; i < proposals_.size(); ++i) {
    const auto clashes = [&](size_t better) { return clash(proposals_[better], proposals_[i]); };
    if (std::ranges::none_of(indices, clashes)) indices.push_back(i);
  }
  return indices;
}

std::vector<Proposal> EditSelection::active() const {
  std::vector<Proposal> proposals;
  for (const size_t index : activeIndices()) proposals.push_back(proposals_[index]);
  return proposals;
}

std::vector<size_t> EditSelection::pinnedBy(const Fault& fault) const {
  std::vector<size_t> indices = activeIndices();
  if (fault.coversFallbacks) {
    indices.resize(proposals_.size());
    std::iota(indices.begin(), indices.end(), 0);
  }
  std::erase_if(indices, [&](size_t index) { return proposals_[index].module != fault.module; });
  std::ranges::sort(indices, {}, [&](size_t index) { return proposals_[index].edit.line; });
  int line = fault.line;  // Becomes that of the unedited file.
  for (const size_t index : indices) {
    const Edit& edit = proposals_[index].edit;
    const auto growth = std::ssize(edit.replacement) - std::ssize(edit.original);
    if (line >= edit.line) line = std::max(edit.line, line - static_cast<int>(growth));
  }
  std::erase_if(indices, [&](size_t index) {
    const Proposal& proposal = proposals_[index];
    if (fault.line > 0) return line < proposal.firstLine || line > proposal.lastLine;
    return !isOfProof(proposal) || proposal.edit.declaration != fault.declaration;
  });
  return indices;
}

// From the likeliest cause to the least.
std::vector<size_t> EditSelection::suspectedFor(const Fault& fault) const {
  const auto isOfImports = [](const Proposal& one) { return one.edit.kind == EditKind::imports; };
  const std::vector<std::function<bool(const Proposal&)>> tests{
      [&](const Proposal& one) { return isOfImports(one) && one.module == fault.module; },
      [&](const Proposal& one) { return one.affected.contains(fault.module); },
      [&](const Proposal& one) { return one.narrowing.dropped.module == fault.module; },
      [&](const Proposal& one) { return one.module == fault.module; }, isOfImports};
  for (const auto& test : tests) {
    std::vector<size_t> indices = activeIndices();
    std::erase_if(indices, [&](size_t index) { return !test(proposals_[index]); });
    if (!indices.empty()) return indices;
  }
  return activeIndices();
}

std::vector<std::string> EditSelection::dropFor(const std::vector<Fault>& faults) {
  std::map<size_t, const Fault*, std::greater<>> blamed;
  // One edit's fault spreads, as an axiom does to all that uses a theorem. So others are only
  // suspected once no fault lies within an edited declaration.
  for (const auto blame : {&EditSelection::pinnedBy, &EditSelection::suspectedFor}) {
    if (!blamed.empty()) break;
    for (const Fault& fault : faults) {
      for (const size_t index : (this->*blame)(fault)) blamed.emplace(index, &fault);
    }
  }
  std::vector<std::string> reasons;
  for (const auto& [index, fault] : blamed) {
    const Edit& edit = proposals_[index].edit;
    reasons.push_back(fmt::format("Dropped the edit at {}:{}, since in {}: {}", edit.path,
                                  edit.line, fault->module, fault->what));
    proposals_.erase(proposals_.begin() + static_cast<ptrdiff_t>(index));
  }
  return reasons;
}

void EditSelection::dropImports() {
  std::erase_if(proposals_, [](const Proposal& one) { return one.edit.kind == EditKind::imports; });
}

Saving EditSelection::savingIn(const Proposal& proposal, const Run& after) const {
  const auto heartbeatsIn = [&](const Run& run) -> std::optional<double> {
    const Module* module = findModule(run, proposal.module);
    const Declaration* proof =
        module == nullptr ? nullptr : declarationNamed(*module, proposal.edit.declaration);
    return proof == nullptr ? std::nullopt : proof->heartbeats;
  };
  const Saving saving{heartbeatsIn(before_), heartbeatsIn(after)};
  return saving.heartbeatsBefore && saving.heartbeatsAfter ? saving : Saving();
}

std::vector<Fault> EditSelection::idleEdits(const Run& after) const {
  std::vector<Fault> faults;
  for (const Proposal& proposal : active()) {
    if (isOfProof(proposal) && savingIn(proposal, after).heartbeats() < kLeastHeartbeats) {
      faults.push_back({proposal.module, 0, proposal.edit.declaration, "it saves too little",
                        !proposal.replacesWholeProof});
    }
  }
  return faults;
}

std::vector<Proposal> EditSelection::priced(const Run& after) const {
  std::vector<Proposal> proposals = active();
  for (Proposal& proposal : proposals) {
    if (!isOfProof(proposal)) continue;
    double expected = 0;
    for (const Proposal& other : proposals) {
      if (shareAProof(proposal, other)) expected += other.expectedHeartbeats;
    }
    const Saving whole = savingIn(proposal, after);
    const double share = whole.heartbeats() * proposal.expectedHeartbeats / expected;
    proposal.edit.saving = {whole.heartbeatsBefore, whole.heartbeatsBefore.value_or(0) - share};
  }
  return proposals;
}

std::map<std::string, std::vector<Edit>> editsByFile(const std::vector<Proposal>& proposals) {
  std::map<std::string, std::vector<Edit>> files;
  for (const Proposal& proposal : proposals) files[proposal.edit.path].push_back(proposal.edit);
  return files;
}

}  // namespace benchwarmer::fix
