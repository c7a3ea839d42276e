#include "analysis/formats/lake_output.hpp"

#include "analysis/formats/console_text.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

std::optional<JobLine> parseJobLine(std::string_view line) {
  const size_t bracket = line.find('[');
  constexpr size_t kMaxMarkBytes = 8;
  if (bracket > kMaxMarkBytes) return std::nullopt;
  const std::string_view mark = line.substr(0, bracket);
  if (mark.find(':') != std::string_view::npos) return std::nullopt;  // A message's severity.
  line.remove_prefix(bracket);
  const std::string_view counter = consumeBracketed(line);
  if (counter.find('/') == std::string_view::npos ||
      counter.find_first_not_of("0123456789/? ") != std::string_view::npos) {
    return std::nullopt;
  }
  const bool optional = consumePrefix(line, "(Optional) ");
  JobLine job{mark.starts_with("✖") && !optional, counter, line.substr(0, line.find(' '))};
  job.target = line.substr(job.verb.size());
  const size_t open = job.target.rfind(" (");
  if (job.target.ends_with(')') && open != std::string_view::npos) {
    job.duration = job.target.substr(open + 2, job.target.size() - open - 3);
    job.target = job.target.substr(0, open);
  }
  job.target = trim(job.target);
  return job;
}

bool isModuleName(std::string_view name) {
  constexpr size_t kMaxModuleNameBytes = 1000;
  if (name.empty() || name.size() > kMaxModuleNameBytes) return false;
  bool quoted = false;
  for (; !name.empty(); name.remove_prefix(1)) {
    if (name.starts_with("«")) quoted = true;
    if (name.starts_with("»")) quoted = false;
    if (!quoted && (name.front() == ':' || name.front() == '/' || name.front() == ' ')) {
      return false;
    }
  }
  return true;
}

}  // namespace benchwarmer
