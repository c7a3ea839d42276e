#pragma once

#include <concepts>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// The only door to RapidJSON, whose defaults crash on deep or mistyped input.
namespace benchwarmer::json {

inline constexpr int kMaxDepth = 64;

class Writer;

// A place in a Document, which must outlive it. A missing member reads as null, so lookups chain.
// Reading a value as the wrong type throws an InputError that names the member.
class View {
 public:
  View() = default;
  View operator[](std::string_view key) const;

  // False for null and for a missing member.
  explicit operator bool() const;
  bool isString() const;
  bool isNumber() const;
  bool isBool() const;
  bool isArray() const;
  bool isObject() const;

  std::string_view view() const;
  std::string string() const { return std::string(view()); }
  double number() const;
  int64_t integer() const;
  bool boolean() const;

  std::string stringOr(std::string_view fallback = "") const;
  double numberOr(double fallback) const { return *this ? number() : fallback; }
  int64_t integerOr(int64_t fallback) const { return *this ? integer() : fallback; }
  bool booleanOr(bool fallback) const { return *this ? boolean() : fallback; }
  std::optional<double> optionalNumber() const;

  // Both are empty for null.
  std::vector<View> items() const;
  std::vector<std::pair<std::string_view, View>> members() const;

  std::string dump() const;

 private:
  friend class Document;
  friend class Writer;
  View(const void* value, std::string_view name) : value_(value), name_(name) {}
  [[noreturn]] void throwExpected(std::string_view type) const;

  const void* value_ = nullptr;
  std::string_view name_;
};

class Document {
 public:
  // Throws InputError for bad syntax, invalid UTF-8, trailing text or nesting past kMaxDepth.
  explicit Document(std::string_view text);
  Document(Document&&) noexcept;
  Document& operator=(Document&&) noexcept;
  ~Document();

  View root() const;
  View operator[](std::string_view key) const { return root()[key]; }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Always writes valid JSON: invalid UTF-8 becomes U+FFFD, and a number that is not finite, null.
class Writer {
 public:
  Writer();
  ~Writer();

  Writer& beginObject();
  Writer& endObject();
  Writer& beginArray();
  Writer& endArray();
  Writer& key(std::string_view name);
  Writer& null();
  // `text` must be one valid JSON value.
  Writer& raw(std::string_view text);

  Writer& value(std::string_view text);
  Writer& value(const char* text) { return value(std::string_view(text)); }
  Writer& value(const std::string& text) { return value(std::string_view(text)); }
  Writer& value(bool flag);
  Writer& value(double number);
  Writer& value(int64_t number);
  Writer& value(View tree);
  template <std::integral T>
  Writer& value(T number) {
    return value(static_cast<int64_t>(number));
  }
  template <typename T>
  Writer& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : null();
  }
  template <typename T>
  Writer& value(const std::vector<T>& list) {
    beginArray();
    for (const T& item : list) value(item);
    return endArray();
  }
  template <typename T>
  Writer& value(const std::map<std::string, T>& entries) {
    beginObject();
    for (const auto& [name, item] : entries) field(name, item);
    return endObject();
  }

  template <typename T>
  Writer& field(std::string_view name, const T& content) {
    return key(name).value(content);
  }

  // An array of objects, whose fields `writeFields(item)` writes.
  template <typename Range, typename WriteFields>
  Writer& objects(std::string_view name, const Range& range, WriteFields writeFields) {
    key(name).beginArray();
    for (const auto& item : range) {
      beginObject();
      writeFields(item);
      endObject();
    }
    return endArray();
  }

  std::string str() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace benchwarmer::json
