#pragma once

#include <stdexcept>

namespace benchwarmer {

// Input that cannot be used. The message names the cause and is fit to show to whoever sent it.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Input past a stated limit.
class LimitError : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace benchwarmer
