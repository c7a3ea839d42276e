#pragma once

#include <unistd.h>

namespace benchwarmer {

// Owns a descriptor, or the -1 of a failed open().
struct OpenFile {
  explicit OpenFile(int opened) : descriptor(opened) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor >= 0) close(descriptor);
  }

  const int descriptor;
};

}  // namespace benchwarmer
