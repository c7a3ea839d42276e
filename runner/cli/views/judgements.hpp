#pragma once

#include "analysis/report/document.hpp"
#include "analysis/support/json.hpp"
#include "runner/experiments/judgement.hpp"

namespace benchwarmer {

// Verdicts on samples. JSON writers add fields to an object that is open.

report::Table judgementsTable(const std::vector<Judgement>& judgements);

// Says what the reader should know before trusting these verdicts.
void addCaveats(report::Section& section, const std::vector<Judgement>& judgements);

void writeChangeFields(json::Writer& out, const SampleComparison& samples);
void writeJudgements(json::Writer& out, const std::vector<Judgement>& judgements,
                     std::optional<double> gate);

// Says on stderr if the gate fails, and gives the exit code.
int applyGate(const std::vector<Judgement>& judgements, std::optional<double> gate);

}  // namespace benchwarmer
