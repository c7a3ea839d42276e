#include "runner/cli/command_line.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <limits>
#include <system_error>

#include "analysis/support/nearest_word.hpp"
#include "analysis/support/text.hpp"
#include "config/repository_config.hpp"
#include "runner/cli/shared_options.hpp"
#include "runner/system/progress.hpp"
#include "runner/system/timings.hpp"
#include "storage/local_history/history.hpp"

namespace benchwarmer {
namespace {

constexpr const char* kGlobalOptionsHelp =
    "Every command also takes --json, --markdown, --verbose, --timings, --offline,\n"
    "--database FILE and -C DIR.";

// `parse(text, value)` returns false for text that is not what is `expected`.
template <typename Value, typename Parse>
CLI::Option* addParsedOption(CLI::App& app, const std::string& usage, const std::string& help,
                             const std::string& expected, Value& value, Parse parse) {
  const size_t space = usage.find(' ');
  const std::string name = usage.substr(0, space);
  const auto store = [&value, name, expected, parse](const CLI::results_t& texts) {
    for (const std::string& text : texts) {
      if (!parse(text, value)) {
        throw UsageError(fmt::format("{} takes {}, not '{}'", name, expected, text));
      }
    }
    return true;
  };
  return app.add_option(name, store, help)->type_name(usage.substr(space + 1));
}

// Names the first word that is no command or no option, with what it may have been meant for.
std::optional<std::string> explainLeftOver(const CLI::App& program) {
  const std::vector<std::string> leftOver = program.remaining(true);
  if (leftOver.empty()) return std::nullopt;
  const std::string word = leftOver.front().substr(0, leftOver.front().find('='));
  const std::vector<CLI::App*> chosen = program.get_subcommands();
  const bool isOption = word.starts_with("--");
  if (!isOption && !chosen.empty()) return std::nullopt;
  std::vector<std::string_view> known;
  if (isOption) {
    for (const CLI::App* app : {&program, chosen.empty() ? &program : chosen.front()}) {
      for (const CLI::Option* option : app->get_options()) {
        known.insert(known.end(), option->get_lnames().begin(), option->get_lnames().end());
      }
    }
  } else {
    for (const CLI::App* app : program.get_subcommands({})) known.emplace_back(app->get_name());
  }
  const std::string dashes = isOption ? "--" : "";
  const std::optional<std::string> nearest = nearestWord(word.substr(dashes.size()), known);
  return fmt::format("there is no {} '{}'.{}", isOption ? "option" : "command", word,
                     nearest ? fmt::format(" Did you mean '{}{}'?", dashes, *nearest) : "");
}

}  // namespace

Subcommand& Subcommand::flag(const std::string& name, bool& value, const std::string& help) {
  app_.add_flag(name, value, help);
  return *this;
}

Subcommand& Subcommand::option(const std::string& usage, std::string& value,
                               const std::string& help) {
  addParsedOption(app_, usage, help, "text", value, [](const std::string& text, std::string& out) {
    out = text;
    return true;
  })->default_str(value);
  return *this;
}

Subcommand& Subcommand::option(const std::string& usage, double& value, const std::string& help) {
  const auto parse = [](const std::string& text, double& out) {
    out = parseNumber(trim(text)).value_or(-1);
    return out >= 0;
  };
  addParsedOption(app_, usage, help, "a number from 0 up", value, parse)
      ->default_str(value > 0 ? fmt::to_string(value) : "");
  return *this;
}

Subcommand& Subcommand::option(const std::string& usage, int& value, const std::string& help,
                               int least) {
  const auto parse = [least](const std::string& text, int& out) {
    const double number = parseNumber(trim(text)).value_or(0.5);
    if (number != std::floor(number) || number < least) return false;
    out = static_cast<int>(std::min<double>(number, std::numeric_limits<int>::max()));
    return true;
  };
  addParsedOption(app_, usage, help, fmt::format("a whole number from {} up", least), value, parse)
      ->default_str(value > 0 ? std::to_string(value) : "");
  return *this;
}

Subcommand& Subcommand::option(const std::string& usage, std::vector<std::string>& values,
                               const std::string& help) {
  const auto append = [](const std::string& text, std::vector<std::string>& out) {
    out.push_back(text);
    return true;
  };
  addParsedOption(app_, usage, help, "text", values, append)->take_all();
  return *this;
}

Subcommand& Subcommand::percentage(const std::string& usage, std::optional<double>& value,
                                   const std::string& help) {
  const auto parse = [usage](const std::string& text, std::optional<double>& out) {
    if (const std::string doubt = whyPercentageIsAmbiguous(text); !doubt.empty()) {
      throw UsageError(fmt::format("{} must be {}", usage.substr(0, usage.find(' ')), doubt));
    }
    out = parsePercentage(text);
    return out.has_value();
  };
  addParsedOption(app_, usage, help, "a percentage such as 5%", value, parse);
  return *this;
}

Subcommand& Subcommand::targets(std::vector<std::string>& values) {
  const auto append = [&values](const std::vector<std::string>& given) {
    values.insert(values.end(), given.begin(), given.end());
  };
  app_.add_option_function<std::vector<std::string>>("TARGET", append,
                                                     "Lake targets; by default, the project's own")
      ->type_name("");
  return option("--target TARGET", values, "The same; repeatable");
}

Subcommand& Subcommand::project(ProjectOptions& options) {
  return targets(options.targets)
      .option("--config FILE", options.configFile, "Use this in place of benchwarmer.toml");
}

Subcommand& Subcommand::verdict(VerdictOptions& options) {
  return percentage("--fail-if-regression PERCENT", options.gate.regression,
                    "Exit with 3 if anything got worse by this much, such as 5%")
      .percentage("--fail-if-total PERCENT", options.gate.budget,
                  "Exit with 3 if the project's total, new code included, grew by this much")
      .option("--summary FILE", options.summaryFile, "Also append the markdown to this file");
}

Subcommand& Subcommand::argument(const std::string& name, std::string& value,
                                 const std::string& help) {
  app_.add_option(name, value, help)->type_name("")->required();
  return *this;
}

Subcommand& Subcommand::optionalArgument(const std::string& name, std::string& value,
                                         const std::string& help) {
  app_.add_option(name, value, help)->type_name("");
  return *this;
}

Subcommand& Subcommand::arguments(const std::string& name, std::vector<std::string>& values,
                                  const std::string& help) {
  app_.add_option(name, values, help)->type_name("");
  return *this;
}

Subcommand& Subcommand::childCommand(std::vector<std::string>& words, const std::string& help) {
  childCommand_ = &words;
  app_.footer(fmt::format("After `--` comes {}.\n\n{}", help, app_.get_footer()));
  return *this;
}

CommandLine::CommandLine()
    : app_(std::make_unique<CLI::App>("Tells what a Lean project costs to build, and why.",
                                      "benchwarmer")) {
  app_->set_version_flag("--version", "benchwarmer " BENCHWARMER_VERSION);
  app_->require_subcommand(0, 1)->fallthrough();
  app_->get_formatter()->column_width(34);
  app_->get_formatter()->label("SUBCOMMAND", "COMMAND");
  app_->footer("Start with `benchwarmer run` in a Lake project. Each command has its own --help.");
  Subcommand(*app_)
      .option("-C DIR", directory_, "Work as if started in this folder")
      .flag("--json", global_.json, "Print the result as JSON")
      .flag("--markdown", markdown_, "Print the result as markdown")
      .flag("-v,--verbose", verbose_, "Say more, and show what child programs print")
      .flag("--timings", timings_, "Say on stderr where this command's own time went")
      .flag("--offline", global_.offline, "Skip preparation that needs the network");
  app_->add_option("--database", global_.database, "The SQLite file that holds the history")
      ->type_name("FILE");
}

CommandLine::~CommandLine() = default;

Subcommand& CommandLine::command(const std::string& name, const std::string& summary,
                                 const std::vector<std::string>& examples) {
  CLI::App* app = app_->add_subcommand(name, summary)->group("Commands");
  app->footer(fmt::format("Examples:\n  benchwarmer {}\n\n{}",
                          fmt::join(examples, "\n  benchwarmer "), kGlobalOptionsHelp));
  return *commands_.emplace_back(std::make_unique<Subcommand>(*app));
}

int CommandLine::dispatch(std::vector<std::string> words) {
  // CLI11 would split a child's argument such as "[1,2]", so it never sees them.
  const auto separator = std::find(words.begin(), words.end(), "--");
  const std::vector<std::string> child(separator + (separator == words.end() ? 0 : 1), words.end());
  words.erase(separator, words.end());
  std::reverse(words.begin(), words.end());
  app_->parse(words);

  const auto chosen = std::find_if(commands_.begin(), commands_.end(),
                                   [](const auto& command) { return command->app_.parsed(); });
  if (chosen == commands_.end()) {
    note(app_->help());
    return kExitUsage;
  }
  const Subcommand& command = **chosen;
  if (!child.empty()) {
    if (command.childCommand_ == nullptr || !command.childCommand_->empty()) {
      throw UsageError(fmt::format("unexpected `-- {}`", child.front()));
    }
    *command.childCommand_ = child;
  }
  if (!directory_.empty() && chdir(directory_.c_str()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot enter " + directory_);
  }
  if (markdown_ && global_.json) throw UsageError("choose --markdown or --json");
  setMarkdown(markdown_);
  setVerbose(verbose_);
  repeatInSuggestions("-C", directory_);
  repeatInSuggestions("--database", global_.database);
  return command.action_(global_);
}

int CommandLine::run(std::vector<std::string> words) {
  const auto misused = [&](const std::exception& error) {
    const std::vector<CLI::App*> chosen = app_->get_subcommands();
    note(fmt::format("benchwarmer: {}\nSee `benchwarmer {}--help`.", error.what(),
                     chosen.empty() ? "" : chosen.front()->get_name() + " "));
    return kExitUsage;
  };
  int exitCode = kExitFailed;
  try {
    exitCode = dispatch(std::move(words));
  } catch (const CLI::Success& request) {
    return app_->exit(request);
  } catch (const CLI::ExtrasError& error) {
    return misused(UsageError(explainLeftOver(*app_).value_or(error.what())));
  } catch (const CLI::ParseError& error) {
    return misused(error);
  } catch (const UsageError& error) {
    return misused(error);
  } catch (const DamagedDatabase& error) {
    note("benchwarmer: " + describeDamagedHistory(error));
  } catch (const std::exception& error) {
    note(fmt::format("benchwarmer: {}", error.what()));
  }
  clearProgress();
  if (timings_) note(describeTimings());
  return exitCode;
}

}  // namespace benchwarmer
