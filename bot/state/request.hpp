#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "bot/state/measurement.hpp"

namespace benchwarmer::bot {

// Something that the bot owes an answer to. Its outcome is stored once and only then posted, so
// that no crash or retry can give it a second, different one.
struct Request {
  enum class Kind { pull, commit, weekly, reply, cancel, mergeQueue, sequence, fix };
  enum class State { waiting, decided, posted };

  struct Asked {
    UnixTime at = 0;
    int pullRequest = 0;
    int64_t commentId = 0;
    std::string requester;
  };
  struct Head {
    std::string sha;
    int run = 0;  // The number of its stored run, once there is one.
  };
  struct Base {
    std::string sha;  // May be empty, but not if the request proposes a change.
    int run = 0;
    std::string chosenRef;  // The REF of `base=REF`.
    bool onDefaultBranch = false;
  };
  // What its comment says while it waits, in markdown.
  struct Shown {
    std::string status;
    std::string firstLook;
  };
  struct Outcome {
    enum class Kind { none, report, explanation, withdrawn, waived };

    Kind kind = Kind::none;
    std::string explanation;  // Markdown.
    std::string title;        // Of the report, in plain text, once it is posted.
  };

  int64_t id = 0;
  int64_t repositoryId = 0;
  std::string origin;  // What asked for it. Unique in its repository, and marks all that it posts.
  Kind kind = Kind::pull;
  Asked asked;
  Head head;
  Base base;
  bool fork = false;
  std::string config;  // benchwarmer.toml as it was when asked, with the organisation's defaults.
  State state = State::waiting;
  Shown shown;
  Outcome outcome;

  bool isWaiting() const { return state == State::waiting; }
  bool hasReport() const { return outcome.kind == Outcome::Kind::report; }
  // Its head is not yet merged, so it is measured untrusted, and its check says whether it may be.
  bool proposesChange() const { return kind == Kind::pull || kind == Kind::mergeQueue; }

  std::string baseLabel() const { return base.chosenRef.empty() ? "merge base" : base.chosenRef; }

  void decide(Outcome::Kind how, std::string explanation = "") {
    state = State::decided;
    outcome = {how, std::move(explanation)};
  }
  void explain(std::string why) { decide(Outcome::Kind::explanation, std::move(why)); }

  static constexpr const char* kTable = "requests";
  static constexpr const char* kColumns =
      "id, repository, origin, kind, asked_at, pull, comment, requester, head, head_run, base, "
      "base_run, chosen_base, base_on_default_branch, fork, config, state, shown_status, "
      "first_look, outcome, explanation, title";
  auto columns() {
    return std::tie(id, repositoryId, origin, kind, asked.at, asked.pullRequest, asked.commentId,
                    asked.requester, head.sha, head.run, base.sha, base.run, base.chosenRef,
                    base.onDefaultBranch, fork, config, state, shown.status, shown.firstLook,
                    outcome.kind, outcome.explanation, outcome.title);
  }
};

// A measurement, and what one request wants it for.
struct Need {
  enum class Role { head, base, firstLook, shard, step };

  Role role = Role::head;
  int round = 0;  // Of a shard, from 1.
  Measurement measurement;
};

// The last with that role, or null.
inline const Measurement* findNeeded(const std::vector<Need>& needs, Need::Role role) {
  const Measurement* found = nullptr;
  for (const Need& need : needs) {
    if (need.role == role) found = &need.measurement;
  }
  return found;
}

}  // namespace benchwarmer::bot
