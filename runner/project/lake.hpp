#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "runner/project/workspace.hpp"

// Running `lake build`, and learning from its output what it did.
namespace benchwarmer {

// Lake knows no such target. The message quotes it.
class UnknownTarget : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class JobOutcome {
  upToDate,
  built,
  failed,   // In a survey, out of date.
  blocked,  // By a job that failed. Jobs that only gather others also read so.
};

struct LakeLog {
  std::map<std::string, JobOutcome> jobs;  // Modules, dependencies' too, and the likes of "A:c.o".
  std::string errors;
  int exitCode = 0;

  bool isUpToDate(const std::string& job) const;
};

// `lake` is a command with no arguments yet. No targets means the project's default ones.
// Throws UnknownTarget.
LakeLog buildTargets(const Workspace& workspace, Command lake,
                     const std::vector<std::string>& targets);

// What such a build would find, without building anything.
LakeLog surveyTargets(const Workspace& workspace, const std::vector<std::string>& targets);

// Targets that cannot be taken for a library of the same name.
std::vector<std::string> moduleTargets(std::vector<std::string> modules);

// Those of the log's jobs that are modules of the project itself.
std::vector<std::string> ownModulesIn(const Workspace& workspace, const LakeLog& log);

// Lake restores a module from its artifact cache without compiling it. This gives a command a cache
// of our own in place of the user's, and emptying that makes the next build a real one.
void isolateArtifactCache(const Workspace& workspace, Command& command);
void emptyArtifactCache(const Workspace& workspace);

// A command that uses the user's artifact cache, and leaves all products where an isolated one
// finds them.
Command restoringLakeCommand(const Workspace& workspace, std::vector<std::string> arguments = {});

}  // namespace benchwarmer
