#include "analysis/classic/trace_roots.hpp"

#include <algorithm>
#include <optional>

#include "analysis/formats/console_text.hpp"
#include "analysis/formats/declaration_names.hpp"
#include "analysis/formats/line_reader.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::classic {
namespace {

// Older Lean nests a macro's expansion below its command, which pushes names a few levels down.
constexpr std::string_view kTooDeep = "          ";
constexpr size_t kTextIndent = 4;
constexpr size_t kMaxTextBytes = size_t{256} << 10;
constexpr size_t kMaxMentions = 256;

struct TraceNode {
  std::string_view traceClass;
  double seconds = 0;
  std::string_view text;
};

// "[Elab.command] [0.012] ✅️ text". Older Lean has no mark, and the oldest writes "[0.012s]".
std::optional<TraceNode> parseTraceNode(std::string_view line) {
  const std::string_view traceClass = consumeBracketed(line);
  std::string_view time = consumeBracketed(line);
  if (time.ends_with('s')) time.remove_suffix(1);
  const std::optional<double> seconds = parseNumber(time);
  if (traceClass.empty() || !seconds || *seconds < 0) return std::nullopt;
  for (const std::string_view mark : {"✅", "❌", "💥", "\uFE0F"}) consumePrefix(line, mark);
  return TraceNode{traceClass, *seconds, trim(line)};
}

void addMentions(const TraceNode& node, std::vector<Mention>& mentions) {
  if (mentions.size() >= kMaxMentions) return;
  if (node.traceClass == "Elab.definition.header" || node.traceClass == "Elab.definition.value") {
    std::string name = owningDeclaration(node.text);
    if (!name.empty()) mentions.push_back({std::move(name), true, node.seconds});
    return;
  }
  for (std::string& name : declarationsInTask(node.text)) {
    if (mentions.size() < kMaxMentions) mentions.push_back({std::move(name)});
  }
}

// Lake, and some releases of Lean, put a severity or a position before a message.
std::string_view withoutMessagePrefix(std::string_view line) {
  const size_t node = line.starts_with('[') ? std::string_view::npos : line.find(": [Elab.");
  return node == std::string_view::npos ? line : line.substr(node + 2);
}

class RootCollector {
 public:
  explicit RootCollector(const std::function<void(const TraceRoot&)>& visit) : visit_(visit) {}

  bool wantsText() const { return inText_; }

  void addLine(std::string_view line) {
    const size_t indent = line.find_first_not_of(' ');
    if (indent == std::string_view::npos) return;
    if (indent == 0) {
      inText_ = false;
      if (const auto node = parseTraceNode(withoutMessagePrefix(line))) beginRoot(*node);
    } else if (inText_ && indent >= kTextIndent) {
      appendText(line.substr(kTextIndent));
    } else if (const auto node = parseTraceNode(line.substr(indent)); node && root_) {
      inText_ = false;
      addMentions(*node, root_->mentions);
    }
  }

  void finishRoot() {
    if (root_) visit_(*root_);
    root_.reset();
  }

 private:
  void beginRoot(const TraceNode& node) {
    finishRoot();
    const bool isCommand = node.traceClass == "Elab.command";
    // Roots of other classes are fragments of work that a command or task has already counted.
    if (!isCommand && node.traceClass != "Elab.async" && node.traceClass != "Kernel") return;
    root_ = TraceRoot{isCommand, node.seconds};
    inText_ = true;
    appendText(node.text);
  }

  void appendText(std::string_view line) {
    std::string& text = root_->text;
    if (text.size() < kMaxTextBytes) text.append(line.substr(0, kMaxTextBytes)).append("\n");
  }

  const std::function<void(const TraceRoot&)>& visit_;
  std::optional<TraceRoot> root_;
  bool inText_ = false;
};

}  // namespace

void readTraceRoots(const ChunkSource& source, const std::function<void(const TraceRoot&)>& visit) {
  RootCollector roots(visit);
  LineReader lines(source);
  std::string buffer;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (!line->starts_with(kTooDeep) || roots.wantsText()) roots.addLine(plainLine(*line, buffer));
  }
  roots.finishRoot();
}

}  // namespace benchwarmer::classic
