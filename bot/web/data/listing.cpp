#include "bot/web/data/listing.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/query.hpp"

namespace benchwarmer::web {
namespace {

constexpr size_t kMaxSearchBytes = 2000;  // More than any name has.

bool containsIgnoringCase(std::string_view text, std::string_view word) {
  // For speed, three bytes are compared first, but for the bit that sets a letter's case.
  constexpr int kCaseBit = 0x20;
  const size_t middle = word.size() / 2;
  for (size_t at = 0; at + word.size() <= text.size(); ++at) {
    const int difference = (text[at] ^ word.front()) | (text[at + middle] ^ word[middle]) |
                           (text[at + word.size() - 1] ^ word.back());
    if ((difference & ~kCaseBit) == 0 && strncasecmp(&text[at], word.data(), word.size()) == 0) {
      return true;
    }
  }
  return false;
}

// A pull request is found by its whole number, as in `#123`.
bool matches(const Field& field, size_t row, std::string_view word) {
  const Value value = field.value(row);
  return field.unit == Unit::pullRequest
             ? value.number && word == formatFigure(field.unit, value.number)
             : containsIgnoringCase(value.text, word);
}

// The longest first, as they leave the fewest rows, and none that another one holds.
std::vector<std::string_view> searchWords(std::string_view search) {
  constexpr std::string_view kSpaces = " \t\r\n";
  constexpr std::string_view kMarkOfShortening = "…";
  if (search.size() > kMaxSearchBytes) {
    throw InputError(fmt::format("A search may have {} bytes at most.", kMaxSearchBytes));
  }
  std::vector<std::string_view> typed;
  while (!(search = trim(search)).empty()) {
    std::string_view word = search.substr(0, search.find_first_of(kSpaces));
    search.remove_prefix(word.size());
    if (word.ends_with(kMarkOfShortening)) word.remove_suffix(kMarkOfShortening.size());
    if (!word.empty()) typed.push_back(word);
  }
  std::ranges::stable_sort(typed, std::greater(), &std::string_view::size);
  std::vector<std::string_view> words;
  for (const std::string_view word : typed) {
    const auto holdsIt = [&](std::string_view kept) { return containsIgnoringCase(kept, word); };
    if (std::ranges::none_of(words, holdsIt)) words.push_back(word);
  }
  return words;
}

// Those rows in which each word of the search occurs in some text that the page shows.
std::vector<size_t> matchingRows(const Listing& listing, std::string_view search) {
  std::vector<const Field*> searched;
  for (const Field& field : listing.fields) {
    if (field.unit == Unit::pullRequest ||
        (isText(field.unit) && field.shown != Shown::inApiOnly)) {
      searched.push_back(&field);
    }
  }
  std::vector<size_t> rows(listing.size);
  std::iota(rows.begin(), rows.end(), 0);
  for (const std::string_view word : searchWords(search)) {
    std::erase_if(rows, [&](size_t row) {
      return std::none_of(searched.begin(), searched.end(),
                          [&](const Field* field) { return matches(*field, row, word); });
    });
  }
  return rows;
}

// Rows `first` to `last` in the order of their keys, in linear time. Ties keep the rows' order.
template <typename KeyOf, typename Before>
std::vector<size_t> sortedSlice(const std::vector<size_t>& rows, ptrdiff_t first, ptrdiff_t last,
                                KeyOf keyOf, Before before) {
  std::vector<std::pair<decltype(keyOf(0)), size_t>> keyed;
  keyed.reserve(rows.size());
  for (const size_t row : rows) keyed.emplace_back(keyOf(row), row);
  const auto precedes = [&](const auto& a, const auto& b) {
    return before(a.first, b.first) || (!before(b.first, a.first) && a.second < b.second);
  };
  const auto begin = keyed.begin();
  std::nth_element(begin, begin + last, keyed.end(), precedes);
  std::nth_element(begin, begin + first, begin + last, precedes);
  std::sort(begin + first, begin + last, precedes);
  std::vector<size_t> slice;
  std::for_each(begin + first, begin + last, [&](const auto& key) { slice.push_back(key.second); });
  return slice;
}

std::vector<size_t> rowsOfPage(const std::vector<size_t>& rows, const Selection& selection) {
  const auto position = [&](size_t pages) {
    return static_cast<ptrdiff_t>(std::min(rows.size(), pages * selection.pageSize));
  };
  const ptrdiff_t first = position(selection.page - 1);
  const ptrdiff_t last = position(selection.page);
  if (selection.sortedBy == nullptr) return {rows.begin() + first, rows.begin() + last};
  const Field& field = *selection.sortedBy;
  const bool descending = selection.descending;
  if (isText(field.unit)) {
    return sortedSlice(
        rows, first, last, [&](size_t row) { return field.value(row).text; },
        [=](std::string_view a, std::string_view b) { return descending ? b < a : a < b; });
  }
  // What was not measured comes last in either order.
  const auto keyOf = [&](size_t row) {
    const std::optional<double> number = field.value(row).number;
    if (!number || std::isnan(*number)) return std::numeric_limits<double>::infinity();
    const double size = field.unit == Unit::difference ? std::abs(*number) : *number;
    return descending ? -size : size;
  };
  return sortedSlice(rows, first, last, keyOf, std::less<>());
}

const Field* findSortField(const Listing& listing, const std::string& key) {
  if (key.empty()) return nullptr;
  std::vector<std::string_view> keys;
  for (const Field& field : listing.fields) {
    if (field.key == key) return &field;
    if (field.shown != Shown::onPagesOnly) keys.emplace_back(field.key);
  }
  throw InputError(fmt::format("sort must be one of: {}", fmt::join(keys, ", ")));
}

}  // namespace

Selection select(const Listing& listing, const http::IncomingRequest& request, PageSizes sizes) {
  const std::string sort = toLower(request.query("sort"));
  const std::string order = toLower(request.query("order"));
  if (!order.empty() && order != "asc" && order != "desc") {
    throw InputError("order must be asc or desc");
  }
  Selection selection;
  selection.page = countParameter(request, "page").value_or(1);
  selection.pageSize = countParameter(request, "per_page", sizes.largest).value_or(sizes.usual);
  selection.sortedBy = findSortField(listing, sort.empty() ? listing.defaultSort : sort);
  const bool byFigure = selection.sortedBy != nullptr && !isText(selection.sortedBy->unit);
  selection.descending = order.empty() ? byFigure : order == "desc";

  std::vector<size_t> rows = matchingRows(listing, request.query("q"));
  if (selection.sortedBy == nullptr && order == "asc") std::reverse(rows.begin(), rows.end());
  selection.matches = rows.size();
  selection.rows = rowsOfPage(rows, selection);
  return selection;
}

}  // namespace benchwarmer::web
