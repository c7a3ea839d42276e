#pragma once

#include <string_view>

#include "storage/local_history/records.hpp"

namespace benchwarmer {

// Of this process and its working directory. It leaves the toolchain empty.
RunEnvironment describeEnvironment();

// Both hold for this process and so for its children.
// `cpus` reads "2", "0,2" or "4-7". Throws InputError unless we may use each of them.
void pinToCpus(std::string_view cpus);
void setPriority(int nice);

}  // namespace benchwarmer
