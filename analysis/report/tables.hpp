#pragma once

#include <algorithm>
#include <vector>

#include "analysis/report/reports.hpp"

// The pieces that reports of one run and of two have in common.
namespace benchwarmer::report {

// Empty if there is no `root`, or the path cannot be trusted. Line 0 is the whole file.
std::string sourceUrl(const std::string& root, std::string_view path, int line);

// The declaration's name, or else the module's, as a link to its line.
Span placeOf(const Location& where, const Links& links);

// The same, but where there is no link to follow, the file and line are spelled out.
Text declarationAt(const Location& where, const Links& links);

// A row for each of the first `maxRows` items.
template <typename Item, typename MakeRow>
Table tableOf(std::vector<Column> columns, const std::vector<Item>& items, size_t maxRows,
              MakeRow makeRow) {
  Table table{std::move(columns)};
  const size_t shown = std::min(items.size(), maxRows);
  for (size_t i = 0; i < shown; ++i) table.rows.push_back(makeRow(items[i]));
  table.omittedRows = items.size() - shown;
  return table;
}

// Leaves out a table with no rows. `list` names the site's list that holds all of its rows.
void addTable(Section& section, Table table, std::string list = "");

// Adds " · details · Perfetto", as far as there are such links.
void appendLinks(Text& text, const Links& links);

// What Lean said of the first few modules that failed.
void quoteModuleErrors(Section& section, const Run& run, const Links& links);

// Each section has no blocks if there is nothing to say.
Section failureSection(const Run& run, const Options& options);
Section buildTimesSection(const Run& run, const Options& options);
Section longestPathSection(const BuildPath& path, const Options& options,
                           const Run* run = nullptr);  // For links.
Section slowestDeclarationsSection(const Run& run, const Options& options);
Section benchmarksSection(const Run& run, const Evidence& evidence, const Options& options);

// Declarations past half of their `maxHeartbeats`, in the given modules.
Section nearLimitSection(const std::vector<const Module*>& modules, const Options& options);

}  // namespace benchwarmer::report
