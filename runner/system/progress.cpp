#include "runner/system/progress.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <utility>

namespace benchwarmer {
namespace {

using namespace std::chrono_literals;

struct ProgressLine {
  std::mutex mutex;
  std::atomic<bool> verbose = false;
  bool drawn = false;
  std::chrono::steady_clock::time_point nextPlainLine;
} progressLine;

// The caller holds the mutex.
void replaceProgress(const std::string& text) {
  const std::string bytes = (std::exchange(progressLine.drawn, false) ? "\r\x1b[K" : "") + text;
  std::fwrite(bytes.data(), 1, bytes.size(), stderr);
}

}  // namespace

bool showsOnTerminal() {
  static const bool terminal = [] {
    const char* kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) == 1 && (kind == nullptr || std::string_view(kind) != "dumb");
  }();
  return terminal;
}

void setVerbose(bool verbose) {
  progressLine.verbose = verbose;
}

bool isVerbose() {
  return progressLine.verbose;
}

void note(std::string_view line) {
  const std::lock_guard lock(progressLine.mutex);
  replaceProgress(std::string(line) + "\n");
}

void detail(std::string_view line) {
  if (isVerbose()) note(line);
}

void showProgress(std::string_view line) {
  const std::lock_guard lock(progressLine.mutex);
  const auto now = std::chrono::steady_clock::now();
  if (showsOnTerminal() && !isVerbose()) {
    // Wrapping is off while it is drawn, so that a long line can still be erased.
    replaceProgress("\x1b[?7l" + std::string(line) + "\x1b[?7h");
    progressLine.drawn = true;
  } else if (isVerbose() || now >= progressLine.nextPlainLine) {
    replaceProgress(std::string(line) + "\n");
    progressLine.nextPlainLine = now + 2s;
  }
}

void clearProgress() {
  const std::lock_guard lock(progressLine.mutex);
  replaceProgress("");
}

}  // namespace benchwarmer
