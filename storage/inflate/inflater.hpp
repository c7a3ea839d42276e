#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace benchwarmer {

// Inflates one gzip member. The implementation is chosen when a program is linked.
class Inflater {
 public:
  enum class Status { unfinished, finished, damaged, wrongChecksum };

  Inflater();
  ~Inflater();

  // Drops what it read from the front of `input`, and what it filled from the front of `output`.
  Status inflate(std::string_view& input, std::span<char>& output);

  // Makes ready for another member.
  void reset();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace benchwarmer
