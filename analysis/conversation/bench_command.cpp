#include "analysis/conversation/bench_command.hpp"

#include <cmark-gfm.h>

#include <memory>
#include <vector>

#include "analysis/support/nearest_word.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

// GitHub's own limit.
constexpr size_t kMaxCommentBytes = 262'144;
constexpr size_t kShortestSha = 7;

// Phones and web pages slip in other spaces, and invisible ones.
std::string withPlainSpaces(std::string_view comment) {
  std::string text = replaceAll(replaceAll(comment, "\r\n", "\n"), "\r", "\n");
  for (const char* space : {"\u00A0", "\u202F", "\u3000"}) text = replaceAll(text, space, " ");
  for (const char* mark : {"\u200B", "\uFEFF"}) text = replaceAll(text, mark, "");
  return text;
}

// The lines that render as paragraphs at the top level or in a list, or as headings.
std::vector<std::string_view> proseLines(const std::string& text) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()),
                                                                     cmark_iter_free);
  const std::vector<std::string_view> lines = splitLines(text);
  std::vector<std::string_view> prose;
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    cmark_node* node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    const bool isProse = type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING;
    if (!isProse && type != CMARK_NODE_BLOCK_QUOTE) continue;
    cmark_iter_reset(walk.get(), node, CMARK_EVENT_EXIT);
    // cmark counts the line after an underlined heading as part of it.
    const int first = cmark_node_get_start_line(node);
    const int last = type == CMARK_NODE_HEADING ? first : cmark_node_get_end_line(node);
    for (int line = first; isProse && line <= last && line <= std::ssize(lines); ++line) {
      prose.push_back(lines[line - 1]);
    }
  }
  return prose;
}

// `! bench base = x` has two words.
std::vector<std::string> wordsOfCommand(std::string_view line) {
  std::vector<std::string> words;
  const std::string plain = replaceAll(replaceAll(line, "`", ""), "\t", " ");
  for (const std::string_view word : split(plain, ' ')) {
    if (word.empty()) continue;
    const bool continues = !words.empty() && (words.back() == "!" || words.back().ends_with('=') ||
                                              word.starts_with('='));
    if (!continues) words.emplace_back();
    words.back() += word;
  }
  return words;
}

// `**!bench**` and `_!bench_ full` lose their marks. No ref has an asterisk, but one may end in
// `_`.
std::string withoutEmphasis(std::string_view line) {
  const size_t start = line.find_first_not_of("*_");
  if (start == line.npos || (line[start] != '!' && line[start] != '@')) return std::string(line);
  std::string plain = replaceAll(line.substr(start), "*", "");
  const std::string closing = replaceAll(line.substr(0, start), "*", "");
  if (closing.empty()) return plain;
  plain += ' ';
  const size_t end = plain.find(closing + ' ');
  return end == plain.npos ? plain : plain.erase(end, closing.size());
}

// An App can have any name, so any mention may come first.
std::string withoutAddress(std::string_view line) {
  std::string plain = withoutEmphasis(trim(line));
  const size_t space = plain.find_first_of(" \t");
  if (!plain.starts_with('@') || space == plain.npos) return plain;
  return withoutEmphasis(trim(std::string_view(plain).substr(space)));
}

bool isShaPrefix(const std::string& word) {
  return word.size() >= kShortestSha && word.find_first_not_of("0123456789abcdef") == word.npos;
}

bool takeArgument(BenchCommand& command, const std::string& word) {
  constexpr std::string_view kBase = "base=";
  const std::string lower = toLower(word);
  if (lower == "full") {
    command.full = true;
  } else if (lower.starts_with(kBase) && lower != kBase && command.base.empty()) {
    command.base = word.substr(kBase.size());
  } else if (isShaPrefix(lower) && command.commit.empty()) {
    command.commit = lower;
  } else {
    return false;
  }
  return true;
}

std::optional<BenchCommand> parseCommandLine(std::string_view line) {
  if (!line.starts_with('!')) return std::nullopt;
  const std::vector<std::string> words = wordsOfCommand(line);
  const std::string name = toLower(words.front()).substr(1);
  if (name != "bench") {
    if (!name.starts_with('b') || !nearestWord(name, {"bench"})) return std::nullopt;
    return BenchCommand{.verb = BenchCommand::Verb::help, .misread = words.front()};
  }
  const std::string only = words.size() == 2 ? toLower(words[1]) : "";
  if (only == "cancel") return BenchCommand{.verb = BenchCommand::Verb::cancel};
  if (only == "help") return BenchCommand{.verb = BenchCommand::Verb::help};
  BenchCommand command;
  const bool isFix = words.size() > 1 && toLower(words[1]) == "fix";
  if (isFix) command.verb = BenchCommand::Verb::fix;
  for (size_t i = isFix ? 2 : 1; i < words.size(); ++i) {
    if (!takeArgument(command, words[i]) || (isFix && (command.full || !command.base.empty()))) {
      return BenchCommand{.verb = BenchCommand::Verb::help, .misread = words[i]};
    }
  }
  return command;
}

}  // namespace

std::optional<BenchCommand> parseBenchCommand(std::string_view comment) {
  if (comment.find('!') == comment.npos || comment.size() > kMaxCommentBytes) return std::nullopt;
  const std::string text = withPlainSpaces(comment);
  for (const std::string_view line : proseLines(text)) {
    if (std::optional<BenchCommand> command = parseCommandLine(withoutAddress(line))) {
      return command;
    }
  }
  return std::nullopt;
}

}  // namespace benchwarmer
