#pragma once

#include <functional>
#include <string>
#include <vector>

#include "analysis/formats/run_reader.hpp"

namespace benchwarmer::classic {

// A declaration that a node near the top of a tree names.
struct Mention {
  std::string name;
  bool defines = false;  // The node elaborated its header or value, in `seconds`.
  double seconds = 0;
};

// What matters of one tree in `trace.profiler` text.
struct TraceRoot {
  bool isCommand = false;  // Otherwise a task that a command left running.
  double seconds = 0;
  std::string text;
  std::vector<Mention> mentions;
};

// Streams the commands and tasks, passing over deep nodes and Lean's other messages.
void readTraceRoots(const ChunkSource& source, const std::function<void(const TraceRoot&)>& visit);

}  // namespace benchwarmer::classic
