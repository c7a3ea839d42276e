#include <cstdio>
#include <exception>
#include <filesystem>

#include "runner/cli/commands.hpp"

int main(int argc, char** argv) try {
  using namespace benchwarmer;
  CommandLine program;
  return program.run({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fprintf(stderr, "benchwarmer: %s\n", error.what());
  return benchwarmer::kExitFailed;
}
