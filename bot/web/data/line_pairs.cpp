#include "bot/web/data/line_pairs.hpp"

#include <algorithm>
#include <map>

namespace benchwarmer::web {
namespace {

constexpr int kMaxPairingDepth = 4;

// The lines after `after`, up to and with `last`.
struct LineStretch {
  int after = 0;
  int last = 0;

  bool empty() const { return after == last; }
};

// Of pairs in the order of their heads, the most whose bases are in order too.
std::vector<LinePair> longestRising(const std::vector<LinePair>& pairs) {
  std::vector<size_t> ends;  // Of the best chain of each length.
  std::vector<size_t> before(pairs.size());
  for (size_t i = 0; i < pairs.size(); ++i) {
    const auto place = std::ranges::lower_bound(ends, pairs[i].base, {},
                                                [&](size_t end) { return pairs[end].base; });
    if (place != ends.begin()) before[i] = *(place - 1);
    (place == ends.end() ? ends.emplace_back() : *place) = i;
  }
  std::vector<LinePair> chain(ends.size());
  size_t at = ends.empty() ? 0 : ends.back();
  for (size_t i = chain.size(); i-- > 0; at = before[at]) chain[i] = pairs[at];
  return chain;
}

struct LinePairing {
  const std::vector<std::string_view>& baseText;
  const std::vector<std::string_view>& headText;
  std::vector<LinePair> pairs;

  bool alike(int base, int head) const { return baseText[base - 1] == headText[head - 1]; }

  std::vector<LinePair> uniqueMatches(LineStretch base, LineStretch head) const {
    constexpr int kRepeated = -1;
    std::map<std::string_view, LinePair> places;
    const auto note = [](int& place, int line) { place = place == 0 ? line : kRepeated; };
    for (int line = base.after + 1; line <= base.last; ++line) {
      note(places[baseText[line - 1]].base, line);
    }
    for (int line = head.after + 1; line <= head.last; ++line) {
      note(places[headText[line - 1]].head, line);
    }
    std::vector<LinePair> matches;
    for (const auto& [text, place] : places) {
      if (place.base > 0 && place.head > 0) matches.push_back(place);
    }
    std::ranges::sort(matches, {}, &LinePair::head);
    return longestRising(matches);
  }

  void add(LineStretch base, LineStretch head, int depth) {
    while (!base.empty() && !head.empty() && alike(base.after + 1, head.after + 1)) {
      pairs.push_back({++base.after, ++head.after});
    }
    int tail = 0;
    for (; !base.empty() && !head.empty() && alike(base.last, head.last); ++tail) {
      --base.last;
      --head.last;
    }
    addMiddle(base, head, depth);
    for (int i = 1; i <= tail; ++i) pairs.push_back({base.last + i, head.last + i});
  }

  void addMiddle(LineStretch base, LineStretch head, int depth) {
    const std::vector<LinePair> anchors =
        depth < kMaxPairingDepth ? uniqueMatches(base, head) : std::vector<LinePair>();
    for (const LinePair& anchor : anchors) {
      add({base.after, anchor.base - 1}, {head.after, anchor.head - 1}, depth + 1);
      pairs.push_back(anchor);
      base.after = anchor.base;
      head.after = anchor.head;
    }
    if (!anchors.empty()) return add(base, head, depth + 1);
    while (!base.empty()) pairs.push_back({++base.after, 0});
    while (!head.empty()) pairs.push_back({0, ++head.after});
  }
};

}  // namespace

std::vector<LinePair> pairLines(const std::vector<std::string_view>& base,
                                const std::vector<std::string_view>& head) {
  LinePairing pairing{base, head};
  pairing.add({0, static_cast<int>(base.size())}, {0, static_cast<int>(head.size())}, 0);
  return std::move(pairing.pairs);
}

}  // namespace benchwarmer::web
