#pragma once

#include <string>

#include "runner/project/project.hpp"

namespace benchwarmer {

struct Toolchain {
  fs::path sysroot;
  std::string name;      // "Lean 4.33.0 (5da8a13)"
  std::string unmetPin;  // What lean-toolchain asks for, if there is no elan and this is not it.
};

// The Lean that elan gives the project, whatever toolchain this program was started under. Without
// elan it is the one on PATH. From then on, no child of ours inherits that outer toolchain.
Toolchain findToolchain(const Project& project);

// What the nearest lean-toolchain file says, from `folder` upwards. Empty if there is none.
std::string pinnedToolchain(fs::path folder);

}  // namespace benchwarmer
