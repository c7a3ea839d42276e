#include <isa-l/igzip_lib.h>

#include "storage/inflate/inflater.hpp"

namespace benchwarmer {

struct Inflater::State : inflate_state {};

Inflater::Inflater() : state_(std::make_unique<State>()) {
  reset();
}

Inflater::~Inflater() = default;

void Inflater::reset() {
  isal_inflate_init(state_.get());
  state_->crc_flag = ISAL_GZIP;
}

Inflater::Status Inflater::inflate(std::string_view& input, std::span<char>& output) {
  state_->next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(input.data()));
  state_->avail_in = input.size();
  state_->next_out = reinterpret_cast<uint8_t*>(output.data());
  state_->avail_out = output.size();
  const int code = isal_inflate(state_.get());
  if (code == ISAL_INCORRECT_CHECKSUM) return Status::wrongChecksum;
  if (code < 0) return Status::damaged;
  input.remove_prefix(input.size() - state_->avail_in);
  output = output.last(state_->avail_out);
  return state_->block_state == ISAL_BLOCK_FINISH ? Status::finished : Status::unfinished;
}

}  // namespace benchwarmer
