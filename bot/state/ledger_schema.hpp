#pragma once

#include <string_view>

// The scripts that make bot.db, in order. Add one rather than editing one.
namespace benchwarmer::bot {

inline constexpr std::string_view kLedgerSchema = R"(
  CREATE TABLE repositories (
    id INTEGER PRIMARY KEY, installation INTEGER, owner TEXT COLLATE NOCASE,
    name TEXT COLLATE NOCASE, default_branch TEXT, private INTEGER, archived INTEGER,
    has_issues INTEGER, pushed_at INTEGER);
  CREATE INDEX repositories_by_installation ON repositories (installation);
  CREATE INDEX repositories_by_name ON repositories (owner, name);

  CREATE TABLE branches (
    id INTEGER PRIMARY KEY, checked_push INTEGER, unreported_since INTEGER, last_weekly_at INTEGER,
    weekly_due_at INTEGER);

  CREATE TABLE measurements (
    id INTEGER PRIMARY KEY AUTOINCREMENT, repository INTEGER, ticket TEXT UNIQUE, sha TEXT,
    base TEXT, mode INTEGER, trusted INTEGER, fork INTEGER, pull INTEGER, config TEXT,
    runs_before INTEGER, created_at INTEGER, dispatches INTEGER, dispatched_at INTEGER, target TEXT,
    workflow_repository INTEGER, workflow_run INTEGER, log_url TEXT, ended INTEGER, run INTEGER,
    failure TEXT);
  CREATE INDEX measurements_by_sha ON measurements (sha);
  CREATE INDEX open_measurements ON measurements (id) WHERE NOT ended;

  CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT, repository INTEGER, origin TEXT, kind INTEGER,
    asked_at INTEGER, pull INTEGER, comment INTEGER, requester TEXT, head TEXT, base TEXT,
    chosen_base TEXT, base_on_default_branch INTEGER, fork INTEGER, config TEXT, head_run INTEGER,
    base_run INTEGER, head_measurement INTEGER, base_measurement INTEGER, shown_status TEXT,
    outcome INTEGER, explanation TEXT, posted INTEGER,
    UNIQUE (repository, origin));
  CREATE INDEX requests_by_pull ON requests (repository, pull);
  CREATE INDEX requests_by_requester ON requests (repository, requester, asked_at);
  CREATE INDEX unposted_requests ON requests (id) WHERE NOT posted;

  CREATE TABLE pull_pushes (
    repository INTEGER, pull INTEGER, sha TEXT, at INTEGER, PRIMARY KEY (repository, pull));

  CREATE TABLE delivery_check (until INTEGER);
  INSERT INTO delivery_check VALUES (unixepoch()))";

inline constexpr std::string_view kLedgerOwnersAndRefusals = R"(
  CREATE TABLE owners (id INTEGER PRIMARY KEY, listed_as TEXT);
  ALTER TABLE measurements ADD COLUMN refusals INTEGER DEFAULT 0)";

// The numbers are those of Measurement::State, Request::State and Need::Role.
inline constexpr std::string_view kLedgerStatesAndNeeds = R"(
  ALTER TABLE measurements ADD COLUMN shard INTEGER;
  ALTER TABLE measurements ADD COLUMN shards INTEGER;
  ALTER TABLE measurements ADD COLUMN again TEXT;
  ALTER TABLE measurements ADD COLUMN state INTEGER;
  UPDATE measurements SET state =
    CASE WHEN run != 0 THEN 4 WHEN ended THEN 7 WHEN workflow_run != 0 THEN 2 ELSE 1 END;
  DROP INDEX open_measurements;
  ALTER TABLE measurements DROP COLUMN ended;
  CREATE INDEX open_measurements ON measurements (id) WHERE state BETWEEN 1 AND 3;

  CREATE TABLE needs (
    id INTEGER PRIMARY KEY, request INTEGER, measurement INTEGER, role INTEGER, round INTEGER);
  CREATE INDEX needs_by_request ON needs (request);
  CREATE INDEX needs_by_measurement ON needs (measurement);
  INSERT INTO needs (request, measurement, role)
    SELECT id, head_measurement, 0 FROM requests WHERE head_measurement != 0 UNION ALL
    SELECT id, base_measurement, 1 FROM requests WHERE base_measurement != 0;

  ALTER TABLE requests ADD COLUMN first_look TEXT;
  ALTER TABLE requests ADD COLUMN title TEXT;
  ALTER TABLE requests ADD COLUMN state INTEGER;
  UPDATE requests SET state = CASE WHEN posted THEN 2 WHEN outcome != 0 THEN 1 ELSE 0 END;
  DROP INDEX unposted_requests;
  ALTER TABLE requests DROP COLUMN posted;
  ALTER TABLE requests DROP COLUMN head_measurement;
  ALTER TABLE requests DROP COLUMN base_measurement;
  CREATE INDEX unposted_requests ON requests (id) WHERE state < 2;

  CREATE TABLE surveys (
    id INTEGER PRIMARY KEY, at INTEGER, lean INTEGER, enabled INTEGER, workflow INTEGER))";

}  // namespace benchwarmer::bot
