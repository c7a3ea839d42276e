#pragma once

#include "analysis/fix/edit.hpp"
#include "analysis/report/reports.hpp"

namespace benchwarmer::fix {

// The total, a row for each edit and the notes. The patch is not part of it.
report::Document describeRemedies(const Remedies& remedies, const report::Options& options = {});

// Its reason and its saving, in whole sentences.
report::Text describeEdit(const Edit& edit);

}  // namespace benchwarmer::fix
