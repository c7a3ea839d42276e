#pragma once

#include <string>

#include "runner/workflow/job.hpp"

// With no ledger, the status comments are the record of what is being measured.
namespace benchwarmer::workflow {

// What a status comment starts with.
std::string statusMarker(const ActionsJob& job, const std::string& head);

// Cancels the workflow runs of the pull request's earlier requests, puts `explain(head)` in their
// comments, and says how many there were. It needs `actions: write`.
int withdrawEarlierRequests(const ActionsJob& job, std::string (*explain)(const std::string& head));

}  // namespace benchwarmer::workflow
