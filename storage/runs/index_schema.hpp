#pragma once

#include <string_view>
#include <vector>

namespace benchwarmer {

inline const std::vector<std::string_view> kIndexMigrations = {R"(
  -- Holds a row once every archive in the tree has been looked at.
  CREATE TABLE caught_up (done INTEGER PRIMARY KEY);

  CREATE TABLE repositories (
    key INTEGER PRIMARY KEY,
    owner TEXT NOT NULL COLLATE NOCASE,
    name TEXT NOT NULL COLLATE NOCASE,
    github_id INTEGER NOT NULL,
    visibility INTEGER NOT NULL,
    installed INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    gone INTEGER NOT NULL,
    noted_revision INTEGER NOT NULL DEFAULT 0);  -- What every note beside its archives says.
  CREATE INDEX repositories_by_name ON repositories (owner, name, revision);
  CREATE INDEX repositories_by_id ON repositories (github_id, revision);
  CREATE INDEX repositories_to_note ON repositories (key) WHERE noted_revision < revision;

  CREATE TABLE commits (
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    sha TEXT NOT NULL,
    parent TEXT NOT NULL,
    committed_at INTEGER NOT NULL,
    title TEXT NOT NULL,
    pull_request INTEGER NOT NULL,
    PRIMARY KEY (repository, sha)) WITHOUT ROWID;

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    sha TEXT NOT NULL,
    number INTEGER NOT NULL,
    trusted INTEGER NOT NULL,
    full INTEGER NOT NULL,
    partial INTEGER NOT NULL,
    format INTEGER NOT NULL,
    uploaded_at INTEGER NOT NULL,
    toolchain TEXT NOT NULL,
    compared_with TEXT NOT NULL,
    modules INTEGER NOT NULL,
    rebuilt_modules INTEGER NOT NULL,
    declarations INTEGER NOT NULL,
    heartbeats REAL,
    build_seconds REAL,
    cpu_seconds REAL,
    longest_path_seconds REAL,
    peak_memory_bytes REAL,
    olean_bytes REAL,
    archive TEXT NOT NULL UNIQUE,  -- From the data directory.
    benchmark_seconds TEXT NOT NULL,  -- A JSON object, or empty.
    cache_digest TEXT NOT NULL);
  CREATE INDEX runs_by_commit ON runs (repository, sha, trusted, number, uploaded_at);
  CREATE INDEX runs_by_time ON runs (repository, uploaded_at);

  CREATE TABLE run_contents (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    manifest TEXT NOT NULL,  -- A JSON array: for each module, its id * 4 + its status.
    fields TEXT NOT NULL);   -- The rest of the run, as JSON.

  -- A module's measurements are stored once, however many runs have them.
  CREATE TABLE modules (
    id INTEGER PRIMARY KEY,
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    digest TEXT NOT NULL,
    name TEXT NOT NULL,
    encoded BLOB NOT NULL,
    UNIQUE (repository, digest));

  -- How each complete, trusted run differs from the one indexed before it. NULL: the module left.
  CREATE TABLE module_changes (
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    name TEXT NOT NULL,
    run INTEGER NOT NULL,
    module INTEGER,
    PRIMARY KEY (repository, name, run)) WITHOUT ROWID;
  CREATE INDEX runs_in_history ON runs (repository, id) WHERE trusted AND NOT partial
)"};

}  // namespace benchwarmer
