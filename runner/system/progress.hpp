#pragma once

#include <string_view>

// What the command says while it works. All of it goes to stderr, from any thread.
namespace benchwarmer {

void setVerbose(bool verbose);
bool isVerbose();

// Whether someone is likely to be watching.
bool showsOnTerminal();

// A line that stays.
void note(std::string_view line);

// The same, but only under --verbose.
void detail(std::string_view line);

// What is happening now. A terminal gets one redrawn line. Anything else gets plain lines, at most
// one in two seconds unless under --verbose.
void showProgress(std::string_view line);

// Call it before anything else writes to the terminal. note() and detail() do.
void clearProgress();

}  // namespace benchwarmer
