#include "bot/requests/open.hpp"

#include <algorithm>

#include "bot/operations/log.hpp"
#include "bot/posting/wording.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer::bot {
namespace {

using Kind = Request::Kind;
using Outcome = Request::Outcome;
using Mode = Measurement::Mode;

// Comments can be delivered out of order. Where nothing tells two apart, the earlier is `known`.
bool wasAskedLater(const Request& known, const Request& request) {
  if (known.commentId != 0 && request.commentId != 0) return known.commentId > request.commentId;
  return known.askedAt > request.askedAt;
}

void withdraw(Request& request, Kind by) {
  request.outcome = Outcome::withdrawn;
  request.explanation =
      by == Kind::cancel ? wording::cancelled(request.head) : wording::superseded(request.head);
}

// Withdraws whichever are older: the pull request's other requests, or this one. Returns how many
// others it withdrew.
int supersede(const Session& session, Request& request) {
  int withdrawn = 0;
  for (Request& other : session.ledger.requestsOnPull(request.repositoryId, request.pullRequest)) {
    if (other.kind == Kind::reply) continue;
    if (wasAskedLater(other, request)) {
      if (request.kind == Kind::pull) withdraw(request, other.kind);
    } else if (other.outcome == Outcome::waiting) {
      withdraw(other, request.kind);
      session.ledger.save(other);
      ++withdrawn;
    }
  }
  return withdrawn;
}

// The number of a complete run that can be used as it is, or 0.
int usableRun(const std::vector<StoredRun>& runs, bool mustBeTrusted) {
  const auto usable = std::ranges::find_if(
      runs, [&](const StoredRun& run) { return !run.partial && (run.trusted || !mustBeTrusted); });
  return usable == runs.end() ? 0 : usable->number;
}

bool canStandFor(const Measurement& open, const Measurement& wanted) {
  if (open.ended || open.repositoryId != wanted.repositoryId) return false;
  if (wanted.mode != Mode::incremental && open.mode != wanted.mode) return false;
  if (wanted.trusted) return open.trusted;
  return open.pullRequest == wanted.pullRequest && open.base == wanted.base;
}

// Plans one request, inside the ledger's transaction.
struct Planner {
  const Session& session;
  Request& request;
  std::vector<StoredRun> headRuns;
  std::vector<StoredRun> baseRuns;

  // The id of a measurement under way that will do, or 0.
  int64_t underWay(Measurement wanted) const {
    wanted.repositoryId = request.repositoryId;
    wanted.pullRequest = request.pullRequest;
    for (const Measurement& open : session.ledger.measurementsOf(wanted.sha)) {
      if (canStandFor(open, wanted)) return open.id;
    }
    return 0;
  }

  int64_t measure(Measurement wanted, const std::vector<StoredRun>& runs) const {
    if (const int64_t id = underWay(wanted)) return id;
    wanted.repositoryId = request.repositoryId;
    wanted.ticket = randomToken(8);
    wanted.pullRequest = request.pullRequest;
    wanted.config = request.config;
    wanted.createdAt = currentTime();
    for (const StoredRun& run : runs) wanted.runsBefore = std::max(wanted.runsBefore, run.number);
    session.ledger.save(wanted);
    return wanted.id;
  }

  // An untrusted run is a baseline only for the pull request that it was made for.
  int earlierBaseRun() const {
    for (const Request& earlier :
         session.ledger.requestsOnPull(request.repositoryId, request.pullRequest)) {
      const auto run = std::ranges::find(baseRuns, earlier.baseRun, &StoredRun::number);
      if (earlier.base == request.base && run != baseRuns.end() && !run->partial) {
        return run->number;
      }
    }
    return 0;
  }

  void planBase() const {
    if (request.base.empty()) return;
    request.baseRun = usableRun(baseRuns, true);
    if (request.baseRun != 0) return;
    request.baseMeasurement = underWay({.sha = request.base, .trusted = true});
    if (request.baseMeasurement != 0) return;
    if (request.kind != Kind::pull) {
      request.base.clear();
    } else if (request.baseOnDefaultBranch) {
      request.baseMeasurement = measure({.sha = request.base, .trusted = true}, baseRuns);
      adoptBase();
    } else if (request.baseRun = earlierBaseRun(); request.baseRun == 0) {
      request.baseMeasurement = measure({.sha = request.base, .fork = request.fork}, baseRuns);
    }
  }

  // A commit of the default branch gets its own check, and is measured even if the asker cancels.
  void adoptBase() const {
    Request own{.repositoryId = request.repositoryId,
                .origin = "base-of-" + request.origin,
                .kind = Kind::commit,
                .askedAt = request.askedAt,
                .head = request.base,
                .config = request.config,
                .headMeasurement = request.baseMeasurement};
    session.ledger.save(own);
  }

  void planHead(Effort effort) const {
    const bool weekly = request.kind == Kind::weekly;
    const bool trusted = request.kind != Kind::pull;
    if (effort == Effort::reuse) request.headRun = usableRun(headRuns, trusted);
    if (request.headRun != 0) return;
    const Mode mode = effort == Effort::full ? Mode::full : Mode::incremental;
    request.headMeasurement = measure({.sha = request.head,
                                       .base = weekly ? "" : request.base,
                                       .mode = weekly ? Mode::weekly : mode,
                                       .trusted = trusted,
                                       .fork = request.fork},
                                      headRuns);
  }
};

// Runs `prepare` and saves the request as one transaction, then sets the repository's work going.
void admitRequest(const Session& session, Request& request, const std::function<void()>& prepare) {
  request.repositoryId = session.repository.id;
  if (session.ledger.requestFrom(request.repositoryId, request.origin)) return;
  session.ledger.transaction([&] {
    prepare();
    session.ledger.save(request);
  });
  logInfo("request opened",
          {{"repository", session.repository.fullName()}, {"origin", request.origin}});
  for (const int64_t id : {request.headMeasurement, request.baseMeasurement}) {
    if (id != 0) session.bot.nudge(task::kAdvanceMeasurement, request.repositoryId, id);
  }
  for (const Request& open : session.ledger.unpostedRequests()) {
    if (open.repositoryId != request.repositoryId) continue;
    session.bot.nudge(task::kAdvanceRequest, open.repositoryId, open.id);
  }
}

}  // namespace

void openRequest(const Session& session, Request request, const Project& project, Effort effort) {
  const Repository stored = session.stored();
  const auto runsOf = [&](const std::string& sha) {
    return sha.empty() ? std::vector<StoredRun>() : session.store.runsOf(stored, sha);
  };
  const Planner planner{session, request, runsOf(request.head), runsOf(request.base)};
  request.config = formatRepositoryConfig(project.config);
  admitRequest(session, request, [&] {
    if (!project.mistake.empty()) {
      request.outcome = Outcome::explanation;
      request.explanation = project.mistake;
      // The file may set a gate, which a neutral check would open.
      if (request.kind == Kind::pull) request.kind = Kind::reply;
    } else if (request.kind == Kind::pull) {
      supersede(session, request);
    }
    if (request.outcome != Outcome::waiting) return;
    planner.planBase();
    planner.planHead(effort);
  });
}

void openReply(const Session& session, Request request, std::string explanation) {
  request.kind = Kind::reply;
  request.outcome = Outcome::explanation;
  request.explanation = std::move(explanation);
  admitRequest(session, request, [] {});
}

void openCancellation(const Session& session, Request request) {
  request.kind = Kind::cancel;
  request.outcome = Outcome::explanation;
  admitRequest(session, request, [&] {
    if (supersede(session, request) == 0) request.explanation = wording::nothingToCancel();
  });
}

}  // namespace benchwarmer::bot
