#include "runner/measure/lean_call.hpp"

#include <algorithm>
#include <cstdlib>

#include "analysis/lean/labels.hpp"
#include "analysis/lean/source.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "runner/measure/lean_wrapper.hpp"
#include "runner/measure/toolchain_check.hpp"

namespace benchwarmer {

std::optional<std::string> LeanCall::valueOf(std::string_view flag) const {
  const auto found = std::ranges::find(command.arguments, flag);
  if (command.arguments.end() - found < 2) return std::nullopt;
  return *std::next(found);
}

fs::path LeanCall::source() const {
  const auto found = std::ranges::find_if(command.arguments, [](const std::string& argument) {
    return argument.ends_with(".lean") && !argument.starts_with('-');
  });
  return found == command.arguments.end() ? fs::path() : command.directory / *found;
}

double LeanCall::maxHeartbeats() const {
  double limit = kDefaultMaxHeartbeats;
  for (std::string_view argument : command.arguments) {
    consumePrefix(argument, "-D");
    consumePrefix(argument, "weak.");
    if (consumePrefix(argument, "maxHeartbeats=")) limit = parseNumber(argument).value_or(limit);
  }
  if (const std::optional<std::string> file = valueOf("--setup")) {
    const json::Document setup(readFile(*file));
    for (const char* name : {"weak.maxHeartbeats", "maxHeartbeats"}) {
      if (setup["options"][name].isNumber()) limit = setup["options"][name].number();
    }
  }
  return limit;
}

std::vector<std::string> LeanCall::profilerFlags(const std::string& outputFile, Clock clock,
                                                 std::optional<double> threshold) const {
  std::vector<std::string> flags = lean::profilerFlags(outputFile, clock, threshold);
  if (fs::exists(plugin)) flags.push_back("--plugin=" + plugin.native());
  return flags;
}

ProcessResult LeanCall::run(const LeanOptions& options) const {
  Command extended = command;
  extended.arguments.insert(extended.arguments.end(), options.flags.begin(), options.flags.end());
  for (const auto& [name, value] : options.environment) extended.environment[name] = value;
  if (options.timeout) extended.timeout = options.timeout;
  if (options.lastLine == 0) return runProcess(extended);
  const TemporaryDirectory folder;
  const fs::path whole = source();
  const fs::path part = folder.path() / whole.filename();
  writeFile(part, lean::upToLine(readFile(whole), options.lastLine));
  std::ranges::replace_if(
      extended.arguments,
      [&](const std::string& argument) { return extended.directory / argument == whole; },
      part.string());
  return runProcess(extended);
}

LeanCall LeanCall::onTolerantCopy(const fs::path& folder) const {
  const auto copyOf = [&](const fs::path& file) {
    const std::string text = lean::raiseLimits(readFile(file));
    writeFile(folder / file.filename(), file == source() ? lean::disarmGuards(text) : text);
    return folder / file.filename();
  };
  LeanCall raised = *this;
  std::vector<std::string>& arguments = raised.command.arguments;
  arguments = {command.arguments[0], "-i", folder / "index.ilean",
               lean::raiseLimits("-DmaxHeartbeats=200000"),
               lean::raiseLimits("-Dweak.synthInstance.maxHeartbeats=20000")};
  for (size_t i = 1; i < command.arguments.size(); ++i) {
    const std::string& argument = command.arguments[i];
    if (argument == "-o" || argument == "-i" || argument == "-c" || argument == "-b") {
      ++i;
    } else if (command.arguments[i - 1] == "--setup" || command.directory / argument == source()) {
      arguments.push_back(copyOf(command.directory / argument));
    } else {
      arguments.push_back(lean::raiseLimits(argument));
    }
  }
  return raised;
}

void saveLeanCall(const LeanCall& call, const fs::path& folder) {
  std::vector<std::string> arguments = call.command.arguments;
  // Lake's own setup file is a temporary one.
  if (const std::optional<std::string> setup = call.valueOf("--setup")) {
    writeFile(folder / "setup.json", readFile(*setup));
    std::ranges::replace(arguments, *setup, (folder / "setup.json").string());
  }
  json::Writer out;
  out.beginObject().field("arguments", arguments).key("environment").beginObject();
  for (const char* name : {"LEAN_PATH", "LEAN_SRC_PATH", "LEAN_SYSROOT", "LD_LIBRARY_PATH"}) {
    if (const char* value = std::getenv(name)) out.field(name, value);
  }
  writeFile(folder / "call.json", out.endObject().endObject().str());
}

LeanCall captureLeanCall(const Workspace& workspace, const fs::path& file, const fs::path& folder) {
  checkToolchain(workspace);
  Command lake = wrappedLakeCommand(workspace, {"lean", file}, folder);
  lake.err = Output::merge;
  outputOf(lake);
  LeanCall call = loadLeanCall(workspace, folder);
  call.command.arguments.emplace_back("--json");
  return call;
}

LeanCall loadLeanCall(const Workspace& workspace, const fs::path& folder) {
  const json::Document saved(readFile(folder / "call.json"));
  LeanCall call{{.directory = workspace.project.directory}, pluginIn(buildFolderOf(workspace))};
  for (const json::View argument : saved["arguments"].items()) {
    call.command.arguments.push_back(argument.string());
  }
  for (const auto& [name, value] : saved["environment"].members()) {
    call.command.environment[std::string(name)] = value.string();
  }
  return call;
}

}  // namespace benchwarmer
