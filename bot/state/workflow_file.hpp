#pragma once

namespace benchwarmer::bot {

// Where the bot looks for the workflow that it starts.
inline constexpr const char* kWorkflowFile = "benchwarmer.yml";
inline constexpr const char* kWorkflowPath = ".github/workflows/benchwarmer.yml";
inline constexpr const char* kOrganisationRepository = ".github";

}  // namespace benchwarmer::bot
