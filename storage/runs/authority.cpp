#include "storage/runs/authority.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxFormerNames = 50;

bool hasName(const RepositoryFacts& repository, std::string_view fullName) {
  return toLower(repository.fullName()) == toLower(fullName);
}

bool hasOrHadName(const Repository& repository, std::string_view fullName) {
  return hasName(repository, fullName) ||
         std::ranges::count(repository.formerNames, toLower(fullName)) > 0;
}

Scope widerScope(Scope one, const Scope& other) {
  if (one.empty() || other.empty()) return {};
  for (const std::string& entry : other) {
    if (std::ranges::count(one, entry) == 0) one.push_back(entry);
  }
  return one;
}

// An id makes two names one repository only if each speaker had a say over the other's name.
std::optional<Repository> bearerOfId(const RepositoryFacts& stated, const Scope& scope,
                                     const KnownRepositories& known) {
  // The one that has the name comes last, so that it is absorbed and not left behind.
  const auto rank = [&](const Repository& one) {
    return std::tuple(one.installed, one.idScope.empty(),
                      !known.named || known.named->key != one.key);
  };
  std::optional<Repository> best;
  for (const Repository& candidate : known.withId) {
    if (!covers(scope, candidate) || !covers(candidate.idScope, stated)) continue;
    if (!best || rank(candidate) > rank(*best)) best = candidate;
  }
  return best;
}

// Gives the stated name and id to `bearer`, or else to runs that have the name but no id yet.
Ruling ruleOnIdentity(const RepositoryFacts& stated, const Scope& scope,
                      const std::optional<Repository>& bearer,
                      const std::optional<Repository>& named) {
  const bool namedIsSame = named && (named->githubId == 0 || named->githubId == stated.githubId);
  Ruling ruling{bearer ? *bearer : namedIsSame ? *named : Repository{}};
  Repository& repository = ruling.repository;
  if (named && named->key != repository.key) {
    (namedIsSame ? ruling.absorbed : ruling.displaced) = named;
    if (namedIsSame && named->visibility == Visibility::knownPrivate) {
      repository.visibility = Visibility::knownPrivate;
    }
  }
  if (!hasName(repository, stated.fullName())) {
    const std::string before = repository.fullName();
    repository.owner = stated.owner;
    repository.name = stated.name;
    std::erase(repository.formerNames, toLower(stated.fullName()));
    if (repository.key != 0) addFormerName(repository, before);
  }
  repository.idScope = repository.githubId == 0 ? scope : widerScope(repository.idScope, scope);
  repository.githubId = stated.githubId;
  repository.gone = false;
  return ruling;
}

Ruling noteWhetherItChanges(Ruling ruling, const KnownRepositories& known) {
  ruling.changes = ruling.displaced || ruling.absorbed ||
                   (known.named != ruling.repository &&
                    std::ranges::count(known.withId, ruling.repository) == 0);
  return ruling;
}

// The App follows it, or is the one that vouches for the upload. An upload may have been on its way
// for hours, so it changes none of what the App has said since.
std::optional<Repository> followedByApp(const Upload& upload,
                                        const std::optional<Repository>& bearer,
                                        const KnownRepositories& known) {
  const RepositoryFacts& stated = upload.repository;
  if (stated.installed) return vouchedFor(known.withId);
  if (bearer && bearer->installed && hasOrHadName(*bearer, stated.fullName())) {
    if (!bearer->gone) return bearer;
    throw InputError(fmt::format("GitHub says that the repository with id {} is no longer {}",
                                 stated.githubId, stated.fullName()));
  }
  return known.named && known.named->installed ? known.named : std::nullopt;
}

Ruling placeUpload(const Upload& upload, const KnownRepositories& known) {
  const RepositoryFacts& stated = upload.repository;
  const std::optional<Repository> bearer = bearerOfId(stated, upload.scope, known);
  if (const auto followed = followedByApp(upload, bearer, known)) return {*followed};
  if (stated.installed) return ruleOnGithub(stated, known);

  Ruling ruling{known.named.value_or(Repository{{stated.owner, stated.name}})};
  if (!upload.trusted) {
    const bool late = bearer && !bearer->gone && hasOrHadName(*bearer, stated.fullName());
    return late && !known.named ? Ruling{*bearer} : ruling;
  }
  if (stated.githubId != 0 && !(bearer && bearer->installed)) {
    ruling = ruleOnIdentity(stated, upload.scope, bearer, known.named);
  }
  if (stated.visibility != Visibility::unknown) ruling.repository.visibility = stated.visibility;
  return ruling;
}

}  // namespace

Ruling ruleOnGithub(const RepositoryFacts& facts, const KnownRepositories& known) {
  Ruling ruling = ruleOnIdentity(facts, {}, bearerOfId(facts, {}, known), known.named);
  // To lose sight of a private repository is not to learn that it has opened.
  const bool staysPrivate = facts.visibility == Visibility::unknown &&
                            ruling.repository.visibility == Visibility::knownPrivate;
  static_cast<RepositoryFacts&>(ruling.repository) = facts;
  if (staysPrivate) ruling.repository.visibility = Visibility::knownPrivate;
  return noteWhetherItChanges(std::move(ruling), known);
}

Ruling ruleOnUpload(const Upload& upload, const KnownRepositories& known) {
  Ruling ruling = placeUpload(upload, known);
  if (upload.repository.visibility == Visibility::knownPrivate) {
    ruling.repository.visibility = Visibility::knownPrivate;
  }
  return noteWhetherItChanges(std::move(ruling), known);
}

std::optional<Repository> vouchedFor(const std::vector<Repository>& withId) {
  const auto found =
      std::ranges::find_if(withId, [](const Repository& one) { return one.idScope.empty(); });
  return found == withId.end() ? std::nullopt : std::optional(*found);
}

// Only GitHub and a trusted run's git tell a commit's title, so facts that have one are final.
CommitFacts ruleOnCommit(const CommitFacts& known, const CommitFacts& stated, bool trusted) {
  if (!known.title.empty()) {
    return trusted && known.author.empty() ? overlay(known, {.author = stated.author}) : known;
  }
  return trusted || !stated.title.empty() ? overlay(known, stated) : known;
}

bool addFormerName(Repository& repository, std::string_view fullName) {
  if (hasOrHadName(repository, fullName)) return false;
  std::vector<std::string>& names = repository.formerNames;
  if (names.size() >= kMaxFormerNames) names.erase(names.begin());
  names.push_back(toLower(fullName));
  return true;
}

}  // namespace benchwarmer
