#include "runner/cli/context.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

bool wantsColour() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return isatty(STDOUT_FILENO) == 1 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

}  // namespace

void printText(std::string_view text) {
  clearProgress();
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.ends_with('\n')) std::fputc('\n', stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

void printDocument(const report::Document& document) {
  printText(report::toTerminal(document, wantsColour()));
}

void suggestNext(std::string_view arguments, std::string_view purpose) {
  note(fmt::format("\nNext, to {}:\n  benchwarmer {}", purpose, arguments));
}

}  // namespace benchwarmer
