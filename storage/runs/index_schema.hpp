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
)",
                                                               R"(
  -- The runs are read again from their archives, in the background.
  DELETE FROM caught_up;
  DROP TABLE module_changes;
  DROP TABLE modules;
  DROP TABLE run_contents;
  DROP TABLE runs;
  -- Untrusted uploads had a say in these. What trusted ones said is in their notes.
  DELETE FROM commits WHERE title = '';

  -- Both are lists, separated by spaces.
  ALTER TABLE repositories ADD id_scope TEXT NOT NULL DEFAULT '';
  ALTER TABLE repositories ADD former_names TEXT NOT NULL DEFAULT '';
  UPDATE repositories SET id_scope = lower(owner) WHERE github_id != 0 AND NOT installed;
  CREATE INDEX renamed_repositories ON repositories (former_names) WHERE former_names != '';

  -- An index that another codec wrote is rebuilt.
  CREATE TABLE module_codec (version TEXT NOT NULL);

  CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    sha TEXT NOT NULL,
    number INTEGER NOT NULL,
    trusted INTEGER NOT NULL,
    partial INTEGER NOT NULL,
    thinned INTEGER NOT NULL,
    uploaded_at INTEGER NOT NULL,
    upload_microsecond INTEGER NOT NULL,
    archive TEXT NOT NULL UNIQUE,  -- From the data directory.
    cache_digest TEXT NOT NULL,
    summary TEXT NOT NULL);  -- See run_summary.hpp.
  CREATE INDEX runs_by_commit ON runs (repository, sha);
  CREATE INDEX runs_by_time ON runs (repository, uploaded_at, upload_microsecond);
  CREATE INDEX whole_runs_in_history ON runs (repository, id)
    WHERE trusted AND NOT partial AND NOT thinned;

  -- Links name a run by its number, so a pruned run's is not given again.
  CREATE TABLE pruned_runs (
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    sha TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (repository, sha, number)) WITHOUT ROWID;

  -- Blobs from here on are as packed_bytes.hpp makes them.
  CREATE TABLE run_contents (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    versions BLOB NOT NULL,   -- A JSON array: the id of each of its modules.
    contents BLOB NOT NULL);  -- The rest of the artifact, as JSON.

  CREATE TABLE module_names (
    id INTEGER PRIMARY KEY,
    repository INTEGER NOT NULL REFERENCES repositories ON DELETE CASCADE,
    name TEXT NOT NULL,
    UNIQUE (repository, name));

  CREATE TABLE modules (
    id INTEGER PRIMARY KEY,
    name INTEGER NOT NULL REFERENCES module_names ON DELETE CASCADE,
    digest BLOB NOT NULL,
    reference INTEGER,  -- The whole module that this is encoded against. NULL if it is whole itself.
    source_hash TEXT NOT NULL,  -- Only if it is whole.
    encoded BLOB NOT NULL,
    UNIQUE (name, digest));
  CREATE INDEX whole_modules ON modules (name, source_hash) WHERE reference IS NULL;

  -- How each complete, trusted run differs from the one indexed before it. NULL: the module left.
  CREATE TABLE module_changes (
    name INTEGER NOT NULL REFERENCES module_names ON DELETE CASCADE,
    run INTEGER NOT NULL,
    module INTEGER,
    PRIMARY KEY (name, run)) WITHOUT ROWID
)",
                                                               R"(
  ALTER TABLE commits ADD author TEXT NOT NULL DEFAULT '';
  DROP TABLE pruned_runs;  -- They are listed in a file, which outlasts the index.

  -- How each run in history differs from the commit before it. See step_table.hpp.
  CREATE TABLE steps (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    totals TEXT NOT NULL);
  CREATE TABLE item_steps (
    run INTEGER NOT NULL REFERENCES steps ON DELETE CASCADE,
    module TEXT NOT NULL,
    declaration TEXT NOT NULL,
    former_module TEXT NOT NULL,
    former_declaration TEXT NOT NULL,
    growth REAL NOT NULL,
    PRIMARY KEY (run, module, declaration)) WITHOUT ROWID;
  CREATE INDEX steps_by_item ON item_steps (module, declaration);
  CREATE INDEX steps_by_former_item ON item_steps (former_module, former_declaration)
)"};

}  // namespace benchwarmer
