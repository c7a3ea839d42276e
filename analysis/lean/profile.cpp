#include "analysis/lean/profile.hpp"

#include <algorithm>

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"

namespace benchwarmer::lean {
namespace {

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
        profile.push_back(
            {readLabel(labelOf(path[openNodes.size()])), static_cast<int>(openNodes.size())});
        openNodes.push_back(profile.size() - 1);
      }
      openStacks = path;
      if (path.empty()) continue;
      const bool waiting = profile[openNodes.back()].role == Role::waiting;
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

// Weights are milliseconds, or allocations times 1,000. A heartbeat is 1,000 allocations.
constexpr double kWeightOfHeartbeat = 1e6;

void copyScaled(json::View value, bool isFigure, json::Writer& out) {
  if (value.isObject()) {
    out.beginObject();
    for (const auto& [name, member] : value.members()) {
      copyScaled(member, name == "time" || name == "weight" || name == "threadCPUDelta",
                 out.key(name));
    }
    out.endObject();
  } else if (value.isArray()) {
    out.beginArray();
    for (const json::View item : value.items()) copyScaled(item, isFigure, out);
    out.endArray();
  } else if (isFigure && value.isNumber()) {
    out.value(value.number() / kWeightOfHeartbeat);
  } else {
    out.value(value);
  }
}

}  // namespace

std::string withHeartbeatsAsMilliseconds(std::string_view json) {
  json::Writer out;
  copyScaled(json::Document(json).root(), false, out);
  return out.str();
}

Profile readProfile(std::string_view json, Clock clock) {
  const double unit = clock == Clock::heartbeats ? kWeightOfHeartbeat : 1e3;
  const json::Document document(json);
  Profile profile;
  for (const json::View thread : document["threads"].items()) {
    ThreadReader(thread).appendTo(profile, unit);
  }
  return profile;
}

}  // namespace benchwarmer::lean
