#include "analysis/lean/profile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::lean {
namespace {

std::string takeLabelPart(std::string_view& label) {
  const std::string_view part = label.substr(0, label.find(": "));
  label.remove_prefix(std::min(part.size() + 2, label.size()));
  return std::string(part);
}

// "Class: text", or "Class: kind: text" for syntax.
ProfileNode nodeFor(std::string_view label, size_t depth) {
  constexpr size_t kMaxTextBytes = 2000;
  ProfileNode node{.traceClass = takeLabelPart(label), .depth = static_cast<int>(depth)};
  const bool isSyntax = node.traceClass == "Elab.command" || node.traceClass == "Elab.step";
  if (isSyntax && label.find(' ') == label.find(": ") + 1) node.syntaxKind = takeLabelPart(label);
  node.text =
      node.traceClass == "Elab.command" ? std::string(label) : shorten(label, kMaxTextBytes);
  return node;
}

class ThreadReader {
 public:
  explicit ThreadReader(json::View thread)
      : strings_(thread["stringArray"].items()),
        functionNames_(thread["funcTable"]["name"].items()),
        frameFunctions_(thread["frameTable"]["func"].items()),
        stackFrames_(thread["stackTable"]["frame"].items()),
        stackParents_(thread["stackTable"]["prefix"].items()),
        samples_(thread["samples"]) {}

  // The stack table merges calls that read alike, so the tree is rebuilt from the samples' order.
  void appendTo(Profile& profile, double unit) const {
    const std::vector<json::View> stacks = samples_["stack"].items();
    const std::vector<json::View> weights = samples_["weight"].items();
    std::vector<size_t> openStacks;
    std::vector<size_t> openNodes;
    // Samples come in pairs, the second with the weight. An empty pair on stack 0 parts two tasks.
    for (size_t i = 1; i < stacks.size(); i += 2) {
      const bool isGap = stacks[i].integerOr(0) == 0 && weights.at(i).number() == 0;
      const std::vector<size_t> path = isGap ? std::vector<size_t>() : pathTo(stacks[i]);
      openNodes.resize(std::ranges::mismatch(path, openStacks).in1 - path.begin());
      while (openNodes.size() < path.size()) {
        profile.push_back(nodeFor(labelOf(path[openNodes.size()]), openNodes.size()));
        openNodes.push_back(profile.size() - 1);
      }
      openStacks = path;
      if (path.empty()) continue;
      const bool waiting = profile[openNodes.back()].traceClass == "Elab.block";
      const double weight = waiting ? 0 : weights.at(i).number() / unit;
      profile[openNodes.back()].self += weight;
      for (const size_t node : openNodes) {
        profile[node].total += weight;
        profile[node].end = profile.size();
      }
    }
  }

 private:
  std::string_view labelOf(size_t stack) const {
    const json::View function = frameFunctions_.at(stackFrames_.at(stack).integer());
    return strings_.at(functionNames_.at(function.integer()).integer()).view();
  }

  // Lean times the whole run and its imports in seconds whatever the clock, so both are left out.
  std::vector<size_t> pathTo(json::View stack) const {
    std::vector<size_t> path;
    for (; stack; stack = stackParents_.at(path.back())) {
      const auto index = static_cast<size_t>(stack.integer());
      if (!path.empty() && index >= path.back()) throw InputError("the profile's stacks loop");
      const std::string_view label = labelOf(index);
      if (label.starts_with("runFrontend") || label.starts_with("Import: ")) break;
      path.push_back(index);
    }
    std::ranges::reverse(path);
    return path;
  }

  std::vector<json::View> strings_;
  std::vector<json::View> functionNames_;
  std::vector<json::View> frameFunctions_;
  std::vector<json::View> stackFrames_;
  std::vector<json::View> stackParents_;
  json::View samples_;
};

}  // namespace

Profile readProfile(std::string_view json, Clock clock) {
  // Weights are milliseconds, or allocations times 1,000. A heartbeat is 1,000 allocations.
  const double unit = clock == Clock::heartbeats ? 1e6 : 1e3;
  const json::Document document(json);
  Profile profile;
  for (const json::View thread : document["threads"].items()) {
    ThreadReader(thread).appendTo(profile, unit);
  }
  return profile;
}

std::vector<std::string> profilerFlags(const std::string& outputFile, Clock clock,
                                       std::optional<double> threshold) {
  // In allocations or in milliseconds, which are both a thousandth of our unit.
  const double least = std::max(threshold.value_or(1e9) * 1000, 1.0);
  return {"-Dtrace.profiler=true",
          fmt::format("-Dtrace.profiler.useHeartbeats={}", clock == Clock::heartbeats),
          fmt::format("-Dtrace.profiler.threshold={:.0f}", least),
          "-Dtrace.profiler.output=" + outputFile,
          "-Dtrace.profiler.output.pp=true",
          "-Dweak.trace.Elab.command=true",
          "-Dweak.trace.Elab.async=true",
          "-Dweak.trace.Kernel=true",
          "-Dweak.trace.Elab.definition.header=true",
          "-Dprofiler=true",
          "-Dprofiler.threshold=1000000000"};
}

std::vector<std::string> tacticFlags() {
  std::vector<std::string> flags{"-Dweak.trace.Elab.step=true",
                                 "-Dweak.trace.Elab.step.result=false",
                                 "-Dweak.trace.Meta.synthInstance=true"};
  for (const char* inner : {"apply", "instances", "tryResolve", "answer", "resume"}) {
    flags.push_back(fmt::format("-Dweak.trace.Meta.synthInstance.{}=false", inner));
  }
  return flags;
}

}  // namespace benchwarmer::lean
