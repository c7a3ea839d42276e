#include "analysis/support/time.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

RC_GTEST_PROP(Timestamps, AFractionOfASecondIsDropped, (uint32_t time, uint64_t fraction)) {
  const std::string whole = formatTimestamp(time);
  const std::string digits = std::to_string(fraction);
  RC_ASSERT(parseTimestamp(replaceAll(whole, "Z", "." + digits + "Z")).value() == time);
  RC_ASSERT(parseTimestamp(replaceAll(whole, "Z", "," + digits + "-01:30")).value() - 5400 == time);
}

TEST(Timestamps, AFractionNeedsItsDigitsAndStillAZone) {
  EXPECT_EQ(parseTimestamp("2027-01-02T06:00:00.Z"), std::nullopt);
  EXPECT_EQ(parseTimestamp("2027-01-02T06:00:00.5"), std::nullopt);
}

}  // namespace
}  // namespace benchwarmer
