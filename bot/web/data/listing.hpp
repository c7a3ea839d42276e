#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/report/document.hpp"
#include "bot/http/message.hpp"
#include "bot/web/data/unit.hpp"

// A table that is searched, sorted and paged the same way for HTML, JSON and CSV.
namespace benchwarmer::web {

// Text points into the listing's rows. Neither means "not measured".
struct Value {
  Value() = default;
  Value(std::optional<double> figure) : number(figure) {}
  Value(double figure) : number(figure) {}
  Value(const std::string& words) : text(words) {}
  Value(std::string&&) = delete;
  Value(const char* words) : text(words) {}
  explicit Value(std::string_view words) : text(words) {}

  std::optional<double> number;
  std::string_view text;
};

// For a line, a pull request or a run, where 0 stands for none.
inline Value ifPositive(int number) {
  return number > 0 ? Value(number) : Value();
}

inline Value shareOf(double part, double whole) {
  return whole > 0 ? Value(part / whole) : Value();
}

enum class Shown { always, inApiOnly, onPagesOnly };

struct Field {
  std::string key;  // In the API, and for `sort`.
  std::string title;
  Unit unit = Unit::text;
  Shown shown = Shown::always;
  std::function<Value(size_t row)> value;

  // All optional, and for the pages alone.
  std::function<std::string(size_t row)> link;
  std::function<report::Text(size_t row)> styled;  // Shown in place of the value.
  std::function<Unit(size_t row)> unitOfRow;
  std::function<std::vector<double>(size_t row)> trend;
};

struct Noun {
  const char* one;
  const char* many;
};

struct Listing {
  Noun noun;
  size_t size = 0;
  std::vector<Field> fields;
  std::string defaultSort;  // Empty keeps the rows' order.
};

// Builds a listing that owns its rows. Callbacks take a row, and the calls that take nothing else
// apply to the field that was added last.
template <typename Row>
class ListingOf {
 public:
  ListingOf(Noun noun, std::vector<Row> rows)
      : listing_{noun, rows.size()},
        rows_(std::make_shared<const std::vector<Row>>(std::move(rows))) {}

  template <typename Get>
  ListingOf& add(std::string_view key, std::string_view title, Unit unit, Shown shown, Get get) {
    listing_.fields.push_back(
        {std::string(key), std::string(title), unit, shown, byIndex<Value>(std::move(get))});
    return *this;
  }
  // A column of links, which cannot be sorted or exported.
  template <typename Get>
  ListingOf& addLinks(std::string_view title, Get get) {
    return add("", title, Unit::text, Shown::onPagesOnly, [](const Row&) { return Value(); })
        .styledAs(std::move(get));
  }
  template <typename Get>
  ListingOf& linkedTo(Get get) {
    listing_.fields.back().link = byIndex<std::string>(std::move(get));
    return *this;
  }
  template <typename Get>
  ListingOf& styledAs(Get get) {
    listing_.fields.back().styled = byIndex<report::Text>(std::move(get));
    return *this;
  }
  template <typename Get>
  ListingOf& inUnit(Get get) {
    listing_.fields.back().unitOfRow = byIndex<Unit>(std::move(get));
    return *this;
  }
  template <typename Get>
  ListingOf& withTrend(Get get) {
    listing_.fields.back().trend = byIndex<std::vector<double>>(std::move(get));
    return *this;
  }

  Listing sortedBy(std::string_view key) {
    listing_.defaultSort = key;
    return std::move(listing_);
  }

 private:
  template <typename Result, typename Get>
  std::function<Result(size_t)> byIndex(Get get) const {
    return [rows = rows_, get = std::move(get)](size_t row) { return Result(get((*rows)[row])); };
  }

  Listing listing_;
  std::shared_ptr<const std::vector<Row>> rows_;
};

struct PageSizes {
  size_t usual = 0;
  size_t largest = 0;
};

// One page of a listing.
struct Selection {
  std::vector<size_t> rows;
  size_t matches = 0;
  size_t page = 1;
  size_t pageSize = 0;
  const Field* sortedBy = nullptr;
  bool descending = false;

  bool hasNextPage() const { return page * pageSize < matches; }
};

// Follows `q`, `sort`, `order`, `page` and `per_page`. Throws InputError for a bad one.
Selection select(const Listing& listing, const http::IncomingRequest& request, PageSizes sizes);

}  // namespace benchwarmer::web
