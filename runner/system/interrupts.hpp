#pragma once

#include <sys/types.h>

// Interrupts are the signals that ask a program to end: Ctrl-C, Ctrl-\, a hang-up and SIGTERM.
namespace benchwarmer {

// A process group other than ours does not hear the terminal, so we pass interrupts on to it.
void passInterruptsTo(pid_t group);
void stopPassingInterruptsTo(pid_t group);

// While one lives, an interrupt ends only those groups. It ends this program when the last is
// destroyed, so that what the groups left half done can be undone first.
class DelayedInterrupts {
 public:
  DelayedInterrupts();
  DelayedInterrupts(const DelayedInterrupts&) = delete;
  DelayedInterrupts& operator=(const DelayedInterrupts&) = delete;
  ~DelayedInterrupts();
};

// Whether an interrupt is being delayed.
bool isInterrupted();

// Lets the program go on after a Ctrl-C that is being delayed. Other interrupts still end it.
void forgetCtrlC();

}  // namespace benchwarmer
