#include "runner/system/interrupts.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace benchwarmer {
namespace {

// The handler may run on any thread at any moment, so what it changes or scans is atomic.
struct InterruptState {
  std::array<std::atomic<pid_t>, 256> groups{};
  std::atomic<int> delays = 0;
  std::atomic<int> delayedSignal = 0;
  std::array<struct sigaction, NSIG> formerActions{};
} interruptState;

void takeFormerAction(int signal) {
  sigaction(signal, &interruptState.formerActions[signal], nullptr);
  raise(signal);
}

void onInterrupt(int signal) {
  for (const std::atomic<pid_t>& entry : interruptState.groups) {
    if (const pid_t group = entry; group != 0) kill(-group, signal);
  }
  if (interruptState.delays > 0 && interruptState.formerActions[signal].sa_handler == SIG_DFL) {
    interruptState.delayedSignal = signal;
  } else {
    takeFormerAction(signal);
  }
}

void catchInterrupts() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  for (const int signal : {SIGINT, SIGQUIT, SIGHUP, SIGTERM}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == onInterrupt || action.sa_handler == SIG_IGN) continue;
    interruptState.formerActions[signal] = action;
    action.sa_handler = onInterrupt;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

void replaceGroup(pid_t former, pid_t next) {
  for (std::atomic<pid_t>& entry : interruptState.groups) {
    if (pid_t expected = former; entry.compare_exchange_strong(expected, next)) return;
  }
}

}  // namespace

void passInterruptsTo(pid_t group) {
  catchInterrupts();
  replaceGroup(0, group);
  if (const int signal = interruptState.delayedSignal; signal != 0) kill(-group, signal);
}

void stopPassingInterruptsTo(pid_t group) {
  replaceGroup(group, 0);
}

DelayedInterrupts::DelayedInterrupts() {
  catchInterrupts();
  ++interruptState.delays;
}

DelayedInterrupts::~DelayedInterrupts() {
  if (--interruptState.delays > 0) return;
  if (const int signal = interruptState.delayedSignal.exchange(0); signal != 0) {
    takeFormerAction(signal);
  }
}

bool isInterrupted() {
  return interruptState.delayedSignal != 0;
}

void forgetCtrlC() {
  int expected = SIGINT;
  interruptState.delayedSignal.compare_exchange_strong(expected, 0);
}

}  // namespace benchwarmer
