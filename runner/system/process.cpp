#include "runner/system/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "analysis/support/text.hpp"
#include "runner/system/interrupts.hpp"

namespace benchwarmer {
namespace {

using SteadyClock = std::chrono::steady_clock;

std::vector<std::string> environmentOf(const Command& command) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    if (!command.environment.contains(std::string(variable.substr(0, variable.find('='))))) {
      variables.emplace_back(variable);
    }
  }
  for (const auto& [name, value] : command.environment) {
    if (value) variables.push_back(name + "=" + *value);
  }
  return variables;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Returns the ends of the pipe if the stream is captured, else -1 twice.
std::array<int, 2> redirect(posix_spawn_file_actions_t& actions, int stream, Output output) {
  std::array<int, 2> ends{-1, -1};
  if (output == Output::capture) {
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  } else if (output == Output::toStderr) {
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, stream);
  } else if (output == Output::merge) {
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, stream);
  } else if (output == Output::discard) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
  }
  return ends;
}

void closeIfOpen(int& descriptor) {
  if (descriptor >= 0) close(std::exchange(descriptor, -1));
}

// One captured stream.
class Capture {
 public:
  Capture(std::string& text, const std::function<void(std::string_view)>& onLine, bool onlyEnd)
      : text_(text), onLine_(onLine), onlyEnd_(onlyEnd) {}

  void readSome(int& descriptor) {
    std::array<char, 65536> buffer;
    const ssize_t size = read(descriptor, buffer.data(), buffer.size());
    if (size <= 0) {
      if (size == 0 || errno != EINTR) closeIfOpen(descriptor);
      return;
    }
    size_t end = text_.size();
    text_.append(buffer.data(), size);
    for (; onLine_ && (end = text_.find('\n', end)) != std::string::npos; lineStart_ = ++end) {
      onLine_(std::string_view(text_).substr(lineStart_, end - lineStart_));
    }
    if (!onLine_ || (onlyEnd_ && text_.size() - lineStart_ > kMaxLineBytes)) endLine();
    if (onlyEnd_ && lineStart_ > kEndBytes) {
      text_.erase(0, lineStart_ - kEndBytes);
      lineStart_ = kEndBytes;
    }
  }

  void endLine() {
    if (onLine_ && lineStart_ < text_.size()) onLine_(std::string_view(text_).substr(lineStart_));
    lineStart_ = text_.size();
  }

 private:
  static constexpr size_t kEndBytes = 4096;
  static constexpr size_t kMaxLineBytes = 16'000'000;

  std::string& text_;
  const std::function<void(std::string_view)>& onLine_;
  bool onlyEnd_;
  size_t lineStart_ = 0;
};

double secondsOf(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

}  // namespace

std::string locateProgram(const std::string& name) {
  const char* path = std::getenv("PATH");
  if (path == nullptr || name.find('/') != std::string::npos) return name;
  for (const std::string_view folder : split(path, ':')) {
    if (!folder.starts_with('/')) break;  // What that means depends on the child's directory.
    std::string program = fmt::format("{}/{}", folder, name);
    if (access(program.c_str(), X_OK) == 0 && !std::filesystem::is_directory(program)) {
      return program;
    }
  }
  return name;
}

Process::Process(Command command) : command_(std::move(command)) {
  command_.ownGroup |= command_.timeout.has_value();
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (command_.ownGroup) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  outPipe_ = redirect(actions, STDOUT_FILENO, command_.out);
  errPipe_ = redirect(actions, STDERR_FILENO, command_.err);
  if (!command_.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, command_.directory.c_str());
  }
  std::vector<std::string> variables = environmentOf(command_);
  const std::vector<char*> argv = pointersTo(command_.arguments);
  const std::vector<char*> envp = pointersTo(variables);
  // Searching PATH before the clock starts keeps that search out of a quick program's time.
  const std::string program = locateProgram(command_.arguments[0]);
  started_ = SteadyClock::now();
  const int error =
      posix_spawnp(&pid_, program.c_str(), &actions, &attributes, argv.data(), envp.data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    closePipes();
    throw std::system_error(error, std::generic_category(), "cannot run " + command_.arguments[0]);
  }
  if (command_.ownGroup) passInterruptsTo(pid_);
}

void Process::killAll() const {
  kill(command_.ownGroup ? -pid_ : pid_, SIGKILL);
}

void Process::closePipes() {
  for (int& end : outPipe_) closeIfOpen(end);
  for (int& end : errPipe_) closeIfOpen(end);
}

Process::~Process() {
  closePipes();
  if (pid_ == 0) return;
  killAll();
  waitpid(pid_, nullptr, 0);
  if (command_.ownGroup) stopPassingInterruptsTo(pid_);
}

ProcessResult Process::wait() {
  ProcessResult result;
  Capture out(result.out, command_.onLine, command_.keepsOnlyEnd);
  Capture err(result.err, command_.onErrorLine, command_.keepsOnlyEnd);
  // A descriptor that turns readable when the child ends: its own children may hold the pipes open.
  int exited = static_cast<int>(syscall(SYS_pidfd_open, pid_, 0));
  // With it, our ends stay open: closing the last one would cost the child time to wake us.
  if (exited < 0) {
    closeIfOpen(outPipe_[1]);
    closeIfOpen(errPipe_[1]);
  }
  bool running = true;
  while (outPipe_[0] >= 0 || errPipe_[0] >= 0 || exited >= 0) {
    int patience = running ? -1 : 0;
    if (running && command_.timeout && !result.timedOut) {
      const auto left = *command_.timeout - (SteadyClock::now() - started_);
      patience = static_cast<int>(std::clamp(left.count() * 1000, 0.0, 2e9));
    }
    std::array<pollfd, 3> watched{{{outPipe_[0], POLLIN}, {errPipe_[0], POLLIN}, {exited, POLLIN}}};
    if (poll(watched.data(), watched.size(), patience) == 0) {
      if (!running) break;
      result.timedOut = true;
      killAll();
    }
    if (watched[0].revents != 0) out.readSome(outPipe_[0]);
    if (watched[1].revents != 0) err.readSome(errPipe_[0]);
    if (watched[2].revents != 0) {
      closeIfOpen(exited);
      running = false;
    }
  }
  int status = 0;
  rusage usage{};
  while (wait4(pid_, &status, 0, &usage) < 0 && errno == EINTR) {
  }
  if (command_.ownGroup) stopPassingInterruptsTo(pid_);
  pid_ = 0;
  result.usage = {std::chrono::duration<double>(SteadyClock::now() - started_).count(),
                  secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime),
                  static_cast<double>(usage.ru_maxrss) * 1024};
  result.exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  closePipes();
  out.endLine();
  err.endLine();
  return result;
}

ProcessResult runProcess(Command command) {
  return Process(std::move(command)).wait();
}

std::string outputOf(Command command) {
  const std::string typed = fmt::to_string(fmt::join(command.arguments, " "));
  const ProcessResult result = runProcess(std::move(command));
  if (result.exitCode != 0) {
    const std::string_view said = trim(result.err.empty() ? result.out : result.err);
    throw std::runtime_error(fmt::format("`{}` failed with exit code {}{}{}", shorten(typed, 200),
                                         result.exitCode, said.empty() ? "" : ":\n", said));
  }
  return std::string(trim(result.out));
}

}  // namespace benchwarmer
