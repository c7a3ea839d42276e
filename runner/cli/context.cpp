#include "runner/cli/context.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include "analysis/support/text.hpp"
#include "runner/system/progress.hpp"

namespace benchwarmer {
namespace {

std::string repeatedOptions;
bool markdownWanted = false;

bool wantsColour() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value == nullptr ? "" : value);
  };
  return isatty(STDOUT_FILENO) == 1 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
}

}  // namespace

void setMarkdown(bool markdown) {
  markdownWanted = markdown;
}

bool printsMarkdown() {
  return markdownWanted;
}

void printText(std::string_view text) {
  clearProgress();
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!text.ends_with('\n')) std::fputc('\n', stdout);
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write the result");
  }
}

void printDocument(const report::Document& document) {
  printText(markdownWanted ? report::toMarkdown(document)
                           : report::toTerminal(document, wantsColour()));
}

void appendSummary(const std::string& file, std::string_view markdown) {
  if (file.empty()) return;
  std::ofstream summary(file, std::ios::app);
  summary << markdown << std::flush;
  if (!summary) throw std::runtime_error("cannot write " + file);
}

std::string resultJson(std::string_view kind,
                       const std::function<void(json::Writer&)>& writeFields) {
  json::Writer out;
  writeFields(out.beginObject().field("schema", fmt::format("benchwarmer.{}/v1", kind)));
  return out.endObject().str();
}

std::string shellWords(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    const bool plain = !word.empty() && percentEncode(word, "/=:,+@%") == word;
    if (!line.empty()) line += ' ';
    line += plain ? word : "'" + replaceAll(word, "'", "'\\''") + "'";
  }
  return line;
}

void suggestNext(std::string_view arguments, std::string_view purpose) {
  note(fmt::format("\nNext, to {}:\n  benchwarmer {}{}", purpose, repeatedOptions, arguments));
}

void repeatInSuggestions(const std::string& option, const std::string& value) {
  if (!value.empty()) repeatedOptions += shellWords({option, value}) + " ";
}

}  // namespace benchwarmer
