#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runner/cli/context.hpp"

namespace CLI {
class App;
}

// The only door to CLI11, which is slow to compile. Values are stored through the references, so
// these must live as long as the action. What they hold beforehand is the default shown by --help.
namespace benchwarmer {

struct ProjectOptions;
struct VerdictOptions;

class Subcommand {
 public:
  explicit Subcommand(CLI::App& app) : app_(app) {}

  Subcommand& flag(const std::string& name, bool& value, const std::string& help);

  // `usage` is the option as help shows it: "--output FILE".
  Subcommand& option(const std::string& usage, std::string& value, const std::string& help);
  Subcommand& option(const std::string& usage, double& value, const std::string& help);
  Subcommand& option(const std::string& usage, int& value, const std::string& help, int least = 0);
  // May be given many times.
  Subcommand& option(const std::string& usage, std::vector<std::string>& values,
                     const std::string& help);
  // "5%" and "5" both give 0.05.
  Subcommand& percentage(const std::string& usage, std::optional<double>& value,
                         const std::string& help);
  // The arguments that are left over, and --target.
  Subcommand& targets(std::vector<std::string>& values);
  // Targets and --config.
  Subcommand& project(ProjectOptions& options);
  // --fail-if-regression, --fail-if-total and --summary.
  Subcommand& verdict(VerdictOptions& options);

  Subcommand& argument(const std::string& name, std::string& value, const std::string& help);
  Subcommand& optionalArgument(const std::string& name, std::string& value,
                               const std::string& help);
  Subcommand& arguments(const std::string& name, std::vector<std::string>& values,
                        const std::string& help);
  // All that follows `--`, untouched.
  Subcommand& childCommand(std::vector<std::string>& words, const std::string& help);

  // It returns the exit code.
  void action(std::function<int(const GlobalOptions&)> action) { action_ = std::move(action); }

 private:
  friend class CommandLine;
  CLI::App& app_;
  std::vector<std::string>* childCommand_ = nullptr;
  std::function<int(const GlobalOptions&)> action_;
};

class CommandLine {
 public:
  CommandLine();
  ~CommandLine();

  // Examples are written without the leading "benchwarmer".
  Subcommand& command(const std::string& name, const std::string& summary,
                      const std::vector<std::string>& examples);

  // Runs the chosen command, reports any error on stderr, and returns the exit code.
  int run(std::vector<std::string> words);

 private:
  int dispatch(std::vector<std::string> words);

  std::unique_ptr<CLI::App> app_;
  std::vector<std::unique_ptr<Subcommand>> commands_;
  GlobalOptions global_;
  std::string directory_;
  bool markdown_ = false;
  bool verbose_ = false;
  bool timings_ = false;
};

}  // namespace benchwarmer
