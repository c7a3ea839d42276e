#include "analysis/support/json.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>
#include <rapidjson/document.h>
#include <rapidjson/error/en.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <array>
#include <charconv>
#include <cmath>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::json {
namespace {

using rapidjson::SizeType;
using rapidjson::Value;

// Caps nesting, and converts numbers itself because RapidJSON misrounds them.
class Guard : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Guard> {
 public:
  explicit Guard(rapidjson::Document& target) : target_(target) {}

  bool Null() { return target_.Null(); }
  bool Bool(bool flag) { return target_.Bool(flag); }
  bool String(const char* text, SizeType size, bool) { return target_.String(text, size, false); }
  bool StartObject() { return ++depth_ <= kMaxDepth && target_.StartObject(); }
  bool StartArray() { return ++depth_ <= kMaxDepth && target_.StartArray(); }
  bool EndObject(SizeType count) { return --depth_ >= 0 && target_.EndObject(count); }
  bool EndArray(SizeType count) { return --depth_ >= 0 && target_.EndArray(count); }
  bool RawNumber(const char* text, SizeType size, bool) {
    int64_t whole = 0;
    const auto [stop, error] = std::from_chars(text, text + size, whole);
    if (error == std::errc() && stop == text + size) return target_.Int64(whole);
    const std::optional<double> number = parseNumber({text, size});
    return number && target_.Double(*number);
  }
  bool tooDeep() const { return depth_ > kMaxDepth; }

 private:
  rapidjson::Document& target_;
  int depth_ = 0;
};

const Value& node(const void* value) {
  static const Value null;
  return value != nullptr ? *static_cast<const Value*>(value) : null;
}

std::string_view textOf(const Value& value) {
  return {value.GetString(), value.GetStringLength()};
}

}  // namespace

View View::operator[](std::string_view key) const {
  if (!*this) return *this;
  if (!isObject()) throwExpected("an object");
  const Value& object = node(value_);
  for (SizeType i = 0; i < object.MemberCount(); ++i) {
    const auto& member = object.MemberBegin()[i];
    if (textOf(member.name) == key) return {&member.value, textOf(member.name)};
  }
  return {nullptr, key};
}

View::operator bool() const {
  return !node(value_).IsNull();
}
bool View::isString() const {
  return node(value_).IsString();
}
bool View::isNumber() const {
  return node(value_).IsNumber();
}
bool View::isBool() const {
  return node(value_).IsBool();
}
bool View::isArray() const {
  return node(value_).IsArray();
}
bool View::isObject() const {
  return node(value_).IsObject();
}

void View::throwExpected(std::string_view type) const {
  throw InputError(fmt::format("JSON: \"{}\" should be {}", shorten(name_, 80), type));
}

std::string_view View::view() const {
  if (!isString()) throwExpected("a string");
  return textOf(node(value_));
}

double View::number() const {
  if (!isNumber()) throwExpected("a number");
  return node(value_).GetDouble();
}

int64_t View::integer() const {
  if (!node(value_).IsInt64()) throwExpected("a whole number");
  return node(value_).GetInt64();
}

bool View::boolean() const {
  if (!isBool()) throwExpected("true or false");
  return node(value_).GetBool();
}

std::string View::stringOr(std::string_view fallback) const {
  return std::string(*this ? view() : fallback);
}

std::optional<double> View::optionalNumber() const {
  return *this ? std::optional(number()) : std::nullopt;
}

std::vector<View> View::items() const {
  if (!*this) return {};
  if (!isArray()) throwExpected("an array");
  std::vector<View> list;
  list.reserve(node(value_).Size());
  for (const Value& item : node(value_).GetArray()) list.push_back({&item, name_});
  return list;
}

std::vector<std::pair<std::string_view, View>> View::members() const {
  if (!*this) return {};
  if (!isObject()) throwExpected("an object");
  std::vector<std::pair<std::string_view, View>> list;
  const Value& object = node(value_);
  for (SizeType i = 0; i < object.MemberCount(); ++i) {
    const auto& member = object.MemberBegin()[i];
    list.emplace_back(textOf(member.name), View(&member.value, textOf(member.name)));
  }
  return list;
}

std::string View::dump() const {
  return Writer().value(*this).str();
}

struct Document::State {
  std::string text;  // The strings of the tree point into it.
  rapidjson::Document tree;
};

Document::Document(std::string_view text) : state_(std::make_unique<State>()) {
  constexpr unsigned kFlags = rapidjson::kParseIterativeFlag | rapidjson::kParseInsituFlag |
                              rapidjson::kParseNumbersAsStringsFlag;
  consumePrefix(text, "\xEF\xBB\xBF");
  if (const size_t at = findInvalidUtf8(text); at != std::string_view::npos) {
    throw InputError(fmt::format("invalid JSON at byte {}: It is not UTF-8.", at));
  }
  state_->text = text;
  rapidjson::InsituStringStream stream(state_->text.data());
  rapidjson::ParseResult result;
  Guard guard(state_->tree);
  auto parse = [&](rapidjson::Document&) {
    result = rapidjson::Reader().Parse<kFlags>(stream, guard);
    return !result.IsError();
  };
  state_->tree.Populate(parse);
  if (guard.tooDeep()) throw LimitError(fmt::format("JSON is nested over {} deep", kMaxDepth));
  if (!result.IsError() && stream.Tell() != text.size()) {
    result.Set(rapidjson::kParseErrorDocumentRootNotSingular, stream.Tell());
  }
  if (result.IsError()) {
    const bool badNumber = result.Code() == rapidjson::kParseErrorTermination;
    throw InputError(fmt::format(
        "invalid JSON at byte {}: {}", result.Offset(),
        badNumber ? "A number is out of range." : rapidjson::GetParseError_En(result.Code())));
  }
}

Document::Document(Document&&) noexcept = default;
Document& Document::operator=(Document&&) noexcept = default;
Document::~Document() = default;

View Document::root() const {
  return {static_cast<const Value*>(&state_->tree), "the document"};
}

struct Writer::State {
  rapidjson::StringBuffer buffer;
  rapidjson::Writer<rapidjson::StringBuffer> out{buffer};
};

Writer::Writer() : state_(std::make_unique<State>()) {}
Writer::~Writer() = default;

Writer& Writer::beginObject() {
  state_->out.StartObject();
  return *this;
}
Writer& Writer::endObject() {
  state_->out.EndObject();
  return *this;
}
Writer& Writer::beginArray() {
  state_->out.StartArray();
  return *this;
}
Writer& Writer::endArray() {
  state_->out.EndArray();
  return *this;
}
Writer& Writer::key(std::string_view name) {
  return value(name);
}
Writer& Writer::null() {
  state_->out.Null();
  return *this;
}
Writer& Writer::raw(std::string_view text) {
  state_->out.RawValue(text.data(), text.size(), rapidjson::kObjectType);
  return *this;
}
Writer& Writer::value(std::string_view text) {
  if (findInvalidUtf8(text) != std::string_view::npos) return value(toValidUtf8(text));
  state_->out.String(text.empty() ? "" : text.data(), static_cast<SizeType>(text.size()));
  return *this;
}
Writer& Writer::value(bool flag) {
  state_->out.Bool(flag);
  return *this;
}
Writer& Writer::value(double number) {
  if (!std::isfinite(number)) return null();
  std::array<char, 32> digits{};
  return raw({digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), number)});
}
Writer& Writer::value(int64_t number) {
  state_->out.Int64(number);
  return *this;
}
Writer& Writer::value(View tree) {
  node(tree.value_).Accept(state_->out);
  return *this;
}

std::string Writer::str() const {
  return {state_->buffer.GetString(), state_->buffer.GetSize()};
}

}  // namespace benchwarmer::json
