#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>

// Exact ways to turn the numbers that builds give into small integers, for the module codec.
namespace benchwarmer {

// Nothing if the number is no whole count of them.
inline std::optional<uint64_t> exactThousandths(double number) {
  const double thousandths = std::round(number * 1000);
  if (!(thousandths >= 0 && thousandths < 1e15 && thousandths / 1000 == number)) return {};
  return static_cast<uint64_t>(thousandths);
}

// A short step in either direction gives a small number. Both wrap around.
inline uint64_t stepBetween(uint64_t from, uint64_t to) {
  const uint64_t step = to - from;
  return (step << 1) ^ (0 - (step >> 63));
}

inline uint64_t afterStep(uint64_t from, uint64_t step) {
  return from + ((step >> 1) ^ (0 - (step & 1)));
}

// Lean prints a category's time with three digits, at any scale. Such a decimal is coded as its
// digits, its places, and the last bit by which a change of unit has rounded it.
inline constexpr uint64_t kDecimalPlaces = 10;
inline constexpr uint64_t kRoundings = 3;

inline double fromDecimal(uint64_t code) {
  const uint64_t digits = code / kRoundings / kDecimalPlaces;
  double scale = 1;
  for (uint64_t places = code / kRoundings % kDecimalPlaces; places > 0; --places) scale *= 10;
  const auto nearest = std::bit_cast<uint64_t>(static_cast<double>(digits) / scale);
  return std::bit_cast<double>(afterStep(nearest, code % kRoundings));
}

inline std::optional<uint64_t> toDecimal(double number) {
  if (!(number > 0 && number < 1e6)) return {};
  auto digits = static_cast<uint64_t>(std::round(number * 1e9));
  uint64_t places = kDecimalPlaces - 1;
  for (; places > 0 && digits % 10 == 0; --places) digits /= 10;
  const uint64_t code = (digits * kDecimalPlaces + places) * kRoundings;
  const uint64_t rounding =
      stepBetween(std::bit_cast<uint64_t>(fromDecimal(code)), std::bit_cast<uint64_t>(number));
  return rounding < kRoundings ? std::optional(code + rounding) : std::nullopt;
}

}  // namespace benchwarmer
