#pragma once

#include <optional>
#include <vector>

#include "storage/runs/records.hpp"

// Who may change what is known of a repository and its commits. Every such change is decided here.
//
//   GitHub            Everything, and no upload overrules it.
//   A trusted upload  The name, id, visibility and commit order of a repository within its token's
//                     scope. The id that it states joins only names within that scope.
//   Any upload        May hide its repository, since otherwise its own run would leak.
namespace benchwarmer {

// What the index has under a statement's name, and under its id, the latest revision first.
struct KnownRepositories {
  std::optional<Repository> named;  // Not gone.
  std::vector<Repository> withId;
};

struct Ruling {
  Repository repository;  // As it is to be. Its key is 0 if it is new.
  bool changes = false;
  std::optional<Repository> displaced;  // Another one that had the name, and is now gone.
  std::optional<Repository> absorbed;   // The same one, stored apart until now.
};

Ruling ruleOnGithub(const RepositoryFacts& facts, const KnownRepositories& known);

// Throws InputError if the run could never be read.
Ruling ruleOnUpload(const Upload& upload, const KnownRepositories& known);

// The one that GitHub means by the id, as far as anyone with a say over all names has told.
std::optional<Repository> vouchedFor(const std::vector<Repository>& withId);

// What is known of a commit once an upload, or the note beside one, has had its say.
CommitFacts ruleOnCommit(const CommitFacts& known, const CommitFacts& stated, bool trusted);

// Says whether `fullName` is new to the repository.
bool addFormerName(Repository& repository, std::string_view fullName);

}  // namespace benchwarmer
