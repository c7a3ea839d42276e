#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/model/run.hpp"

namespace benchwarmer {

enum class Output {
  capture,  // Into the result.
  inherit,
  toStderr,  // Our own stderr, which keeps stdout clean for results.
  discard,
  merge,  // For stderr only: wherever stdout goes.
};

struct Command {
  std::vector<std::string> arguments;  // The first is looked up on our PATH. No shell is involved.
  std::filesystem::path directory;
  std::map<std::string, std::optional<std::string>> environment;  // Changes; nothing unsets.
  Output out = Output::capture;
  Output err = Output::capture;
  std::function<void(std::string_view)> onLine;  // Sees each captured line of stdout as it comes.
  std::function<void(std::string_view)> onErrorLine;
  // Bounds memory: the result holds just the last few kB of each stream.
  bool keepsOnlyEnd = false;
  std::optional<std::chrono::duration<double>> timeout;  // Then all of its group is killed.
  // It leads a process group, to which we pass on interrupts. A timeout implies this.
  bool ownGroup = false;
};

struct ProcessResult {
  int exitCode = 0;  // 128 plus the signal, if one ended it.
  bool timedOut = false;
  std::string out;
  std::string err;
  Usage usage;
};

// A running child, with no standard input. It is killed if it is dropped without a wait().
class Process {
 public:
  // Throws std::system_error if the program cannot be started.
  explicit Process(Command command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }

  // Captured output is read only here: a child that writes much blocks until then.
  ProcessResult wait();

 private:
  void closePipes();
  void killAll() const;

  Command command_;
  pid_t pid_ = 0;
  std::array<int, 2> outPipe_{-1, -1};
  std::array<int, 2> errPipe_{-1, -1};
  std::chrono::steady_clock::time_point started_;
};

// Where a program is on our PATH. A name that is not found there is returned as it is.
std::string locateProgram(const std::string& name);

ProcessResult runProcess(Command command);

// Its trimmed stdout. Throws std::runtime_error, quoting its stderr, unless it exits with 0.
std::string outputOf(Command command);

}  // namespace benchwarmer
