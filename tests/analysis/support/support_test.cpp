#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "analysis/formats/line_reader.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/shared_list.hpp"
#include "analysis/support/text.hpp"
#include "analysis/support/time.hpp"

namespace benchwarmer {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(Json, RefusesWhatRapidJsonWouldCrashOnOrMisread) {
  EXPECT_THROW(json::Document(std::string(1'000'000, '[')), LimitError);
  EXPECT_THROW(json::Document(std::string("{}\0x", 4)), InputError);
  EXPECT_THROW(json::Document("\"\xFF\""), InputError);
  EXPECT_THROW(json::Document("[1e999]"), InputError);
  EXPECT_EQ(json::Document("0e100").root().number(), 0);
}

TEST(Json, NamesTheMemberOfTheWrongType) {
  EXPECT_THAT([] { json::Document(R"({"a": {"size": "3"}})")["a"]["size"].number(); },
              ThrowsMessage<InputError>(HasSubstr("\"size\" should be a number")));
}

RC_GTEST_PROP(Json, ReadsBackWhatItWrote, (const std::string& text, double number)) {
  RC_PRE(std::isfinite(number));
  json::Writer out;
  out.beginObject().field("text", text).field("number", number).endObject();
  const json::Document read(out.str());
  RC_ASSERT(read["text"].string() == toValidUtf8(text));
  RC_ASSERT(read["number"].number() == number);
}

RC_GTEST_PROP(Text, ShortensBetweenCharacters, (const std::string& bytes)) {
  const size_t limit = *rc::gen::inRange<size_t>(3, 40);
  const std::string cut = shorten(toValidUtf8(bytes), limit);
  RC_ASSERT(cut.size() <= limit);
  RC_ASSERT(toValidUtf8(cut) == cut);
}

RC_GTEST_PROP(LineReader, GivesTheSameLinesForAnyChunkSize, ()) {
  const auto text = *rc::gen::container<std::string>(rc::gen::element('a', 'b', '\r', '\n'));
  const size_t size = *rc::gen::inRange<size_t>(1, 9);
  std::string_view rest = text;
  const ChunkSource source = [&] {
    const std::string_view chunk = rest.substr(0, size);
    rest.remove_prefix(chunk.size());
    return chunk;
  };
  LineReader lines(source);
  for (const std::string_view expected : splitLines(text)) {
    RC_ASSERT(std::string(lines.next().value()) == std::string(expected));
  }
  RC_ASSERT(!lines.next().has_value());
}

TEST(Time, ReadsOffsets) {
  EXPECT_EQ(parseTimestamp("1970-01-02T00:00:00Z"), 86'400);
  EXPECT_EQ(parseTimestamp("1970-01-02T01:30:00+01:30"), 86'400);
  EXPECT_EQ(parseTimestamp("yesterday"), std::nullopt);
  EXPECT_EQ(formatTimestamp(86'400), "1970-01-02T00:00:00Z");
}

TEST(SharedList, CopiesShareTheirItemsUntilOneIsEdited) {
  const SharedList<int> original{1, 2};
  SharedList<int> copy = original;
  EXPECT_EQ(&copy[0], &original[0]);
  copy.edit().push_back(3);
  EXPECT_THAT(original, ::testing::ElementsAre(1, 2));
  EXPECT_THAT(copy, ::testing::ElementsAre(1, 2, 3));
}

}  // namespace
}  // namespace benchwarmer
