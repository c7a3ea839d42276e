#define ZLIB_CONST
#include <zlib.h>

#include "storage/inflate/inflater.hpp"

namespace benchwarmer {

struct Inflater::State : z_stream {};

Inflater::Inflater() : state_(std::make_unique<State>()) {
  constexpr int kGzipWrapper = 16;
  if (inflateInit2(state_.get(), MAX_WBITS + kGzipWrapper) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() {
  inflateEnd(state_.get());
}

void Inflater::reset() {
  inflateReset(state_.get());
}

Inflater::Status Inflater::inflate(std::string_view& input, std::span<char>& output) {
  state_->next_in = reinterpret_cast<const Bytef*>(input.data());
  state_->avail_in = input.size();
  state_->next_out = reinterpret_cast<Bytef*>(output.data());
  state_->avail_out = output.size();
  const int code = ::inflate(state_.get(), Z_NO_FLUSH);
  input.remove_prefix(input.size() - state_->avail_in);
  output = output.last(state_->avail_out);
  if (code == Z_STREAM_END) return Status::finished;
  if (code == Z_OK || code == Z_BUF_ERROR) return Status::unfinished;
  const std::string_view cause = state_->msg != nullptr ? state_->msg : "";
  return cause.ends_with(" check") ? Status::wrongChecksum : Status::damaged;
}

}  // namespace benchwarmer
