#include "analysis/conversation/chosen_commits.hpp"

#include <set>

#include "analysis/conversation/replies.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {

std::string chooseHead(const std::string& head, const BenchCommand& command, bool pushedSinceAsked,
                       const std::function<std::vector<std::string>()>& listCommitsOfPull) {
  const std::string& prefix = command.commit;
  // A short SHA is easily forged.
  if (pushedSinceAsked && prefix.size() != head.size()) {
    const bool isFix = command.verb == BenchCommand::Verb::fix;
    throw Refusal(replies::pushedSince(head, isFix ? "!bench fix" : "!bench"));
  }
  if (prefix.empty() || prefix == head) return head;
  const std::vector<std::string> listed = listCommitsOfPull();
  std::set<std::string> matches(listed.begin(), listed.end());
  matches.insert(head);
  std::erase_if(matches, [&](const std::string& sha) { return !sha.starts_with(prefix); });
  if (matches.size() != 1) throw Refusal(replies::notOneCommitOfPull(prefix));
  return *matches.begin();
}

bool isWellFormedRef(const std::string& ref) {
  return ref.find("..") == std::string::npos && !ref.starts_with('.');
}

bool mayBeFromFork(const std::string& ref, const std::string& sha) {
  return sha.starts_with(toLower(ref)) || ref.find("pull/") != std::string::npos;
}

}  // namespace benchwarmer
