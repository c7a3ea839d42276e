#include "config/repository_config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <ctime>
#include <filesystem>
#include <functional>
#include <map>
#include <sstream>

#include "analysis/model/bounds.hpp"
#include "analysis/model/part.hpp"
#include "analysis/support/nearest_word.hpp"
#include "config/toml.hpp"

namespace benchwarmer {
namespace {

// Each dot of a key is a level of recursion in the parser.
constexpr std::ptrdiff_t kMaxDots = 2'000;
constexpr const char* kAuto = "auto";
constexpr int kLongestJobSeconds = 5 * 24 * 3600;
constexpr int kMinutesPerDay = 24 * 60;
constexpr std::array kWeekdays = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                  "Friday", "Saturday", "Sunday"};

[[noreturn]] void rejectAt(const toml::source_region& place, std::string_view problem) {
  throw ConfigError(
      fmt::format("{}, line {}: {}", kRepositoryConfigFile, place.begin.line, problem));
}

// One `key = value`. Each reader rejects a value of another kind.
struct TomlSetting {
  std::string_view key;
  const toml::node& value;

  [[noreturn]] void expected(std::string_view kind) const {
    rejectAt(value.source(), fmt::format("'{}' must be {}", key, kind));
  }

  bool isOff() const { return value.value_exact<bool>() == false; }

  bool flag() const {
    if (!value.is_boolean()) expected("true or false, without quotes");
    return !isOff();
  }

  std::string text() const {
    std::string content = value.value_or(std::string());
    if (boost::trim_copy(content).empty()) expected("text in quotes");
    return content;
  }

  std::vector<std::string> list() const {
    if (value.is_string()) return {text()};
    if (!value.is_array()) expected(R"(text in quotes, or a list such as ["a", "b"])");
    std::vector<std::string> items;
    for (const toml::node& item : *value.as_array()) {
      items.push_back(TomlSetting{key, item}.text());
    }
    return items;
  }

  std::vector<std::string> filledList() const {
    std::vector<std::string> items = list();
    if (items.empty()) expected("a list of at least one entry");
    return items;
  }

  double amount() const {
    const double number = value.is_number() ? value.value_or(-1.0) : -1.0;
    if (!std::isfinite(number) || number < 0) expected("a number, 0 or more, without quotes");
    return number;
  }

  int count(int least, int most = bounds::kSamples) const {
    const int64_t number = value.value_exact<int64_t>().value_or(-1);
    if (number < least || number > most) {
      expected(fmt::format("a whole number from {} to {}, without quotes", least, most));
    }
    return static_cast<int>(number);
  }

  double percentage() const {
    const std::string typed =
        value.is_number() ? fmt::to_string(amount()) : value.value_or(std::string());
    const std::optional<double> fraction = parsePercentage(typed);
    if (!fraction) expected(R"(a percentage such as "5%")");
    if (const std::string doubt = whyPercentageIsAmbiguous(typed); !doubt.empty()) expected(doubt);
    return *fraction;
  }

  std::optional<double> percentageOrOff() const {
    return isOff() ? std::nullopt : std::optional(percentage());
  }

  std::optional<double> amountOrAuto() const {
    if (boost::iequals(boost::trim_copy(value.value_or(std::string())), kAuto)) return std::nullopt;
    return amount();
  }

  std::string folder() const {
    const std::filesystem::path path = boost::replace_all_copy(text(), "\\", "/");
    const std::filesystem::path normal = (path / "").lexically_normal();
    if (normal.is_absolute() || *normal.begin() == "..") expected("a folder of the repository");
    return normal == "." ? "." : normal.parent_path().string();
  }

  int minuteOfWeek() const {
    const std::string when = boost::trim_copy(value.value_or(std::string()));
    std::tm fields{};
    const char* rest = strptime(when.c_str(), "%a %H:%M ", &fields);
    if (rest == nullptr || (*rest != '\0' && !boost::iequals(rest, "UTC"))) {
      expected(R"(a day and a time in UTC, such as "Monday 06:00", or false)");
    }
    return (fields.tm_wday + 6) % 7 * kMinutesPerDay + fields.tm_hour * 60 + fields.tm_min;
  }
};

using SettingReaders = std::map<std::string_view, std::function<void(const TomlSetting&)>>;

void readSettings(const toml::table& table, const SettingReaders& readers, std::string_view hint) {
  std::vector<std::string_view> known;
  known.reserve(readers.size());
  for (const auto& reader : readers) known.push_back(reader.first);
  for (const auto& [key, value] : table) {
    const auto reader = readers.find(key.str());
    if (reader == readers.end()) {
      const std::optional<std::string> nearest = nearestWord(key.str(), known);
      rejectAt(key.source(),
               fmt::format("unknown key '{}'. {}", key.str(),
                           nearest ? fmt::format("Did you mean '{}'?", *nearest)
                                   : fmt::format("{} {}.", hint, fmt::join(known, ", "))));
    }
    reader->second({key.str(), value});
  }
}

BenchmarkConfig readBenchmarkConfig(const toml::table& table) {
  BenchmarkConfig benchmark;
  const auto readName = [&](const TomlSetting& setting) {
    benchmark.name = setting.text();
    if (benchmark.name.size() <= bounds::kBenchmarkNameBytes) return;
    setting.expected(fmt::format("at most {} bytes long", bounds::kBenchmarkNameBytes));
  };
  const auto readCommand = [&](const TomlSetting& setting) {
    benchmark.command = setting.value.is_string()
                            ? std::vector<std::string>{"sh", "-c", setting.text()}
                            : setting.filledList();
  };
  readSettings(table,
               {{"name", readName},
                {"command", readCommand},
                {"samples", [&](auto& setting) { benchmark.samples = setting.count(1); }},
                {"warmup", [&](auto& setting) { benchmark.warmup = setting.count(0); }}},
               "Other settings go above the first [[benchmark]], whose keys are");
  if (benchmark.name.empty() || benchmark.command.empty()) {
    rejectAt(table.source(), "a benchmark needs a 'name' and a 'command'");
  }
  return benchmark;
}

std::vector<BenchmarkConfig> readBenchmarkConfigs(const TomlSetting& setting) {
  constexpr std::string_view kForm = "written [[benchmark]], with double brackets";
  if (!setting.value.is_array()) setting.expected(kForm);
  std::vector<BenchmarkConfig> benchmarks;
  for (const toml::node& item : *setting.value.as_array()) {
    if (!item.is_table()) setting.expected(kForm);
    if (benchmarks.size() == bounds::kBenchmarks) {
      rejectAt(item.source(), fmt::format("there may be {} benchmarks at most", benchmarks.size()));
    }
    BenchmarkConfig benchmark = readBenchmarkConfig(*item.as_table());
    if (std::ranges::count(benchmarks, benchmark.name, &BenchmarkConfig::name) > 0) {
      rejectAt(item.source(), fmt::format("two benchmarks are named '{}'", benchmark.name));
    }
    benchmarks.push_back(std::move(benchmark));
  }
  return benchmarks;
}

toml::table parseToml(std::string_view text) {
  if (text.size() > kMaxRepositoryConfigBytes || std::ranges::count(text, '.') > kMaxDots) {
    throw ConfigError(fmt::format("{} is too large: the limits are {} bytes and {} dots",
                                  kRepositoryConfigFile, kMaxRepositoryConfigBytes, kMaxDots));
  }
  if (text.find('\0') != std::string_view::npos) {
    throw ConfigError(fmt::format("{} must be saved as UTF-8", kRepositoryConfigFile));
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    rejectAt(error.source(), error.description());
  }
}

toml::array toTomlList(const std::vector<std::string>& items) {
  toml::array list;
  for (const std::string& item : items) list.push_back(item);
  return list;
}

std::string toPercentText(double fraction) {
  return fmt::format("{:.12g}%", fraction * 100);
}

std::string toWeekdayText(int minute) {
  return fmt::format("{} {:02}:{:02}", kWeekdays.at(minute / kMinutesPerDay),
                     minute % kMinutesPerDay / 60, minute % 60);
}

}  // namespace

RepositoryConfig parseRepositoryConfig(std::string_view toml, RepositoryConfig defaults) {
  RepositoryConfig config = std::move(defaults);
  const auto readWeekly = [&](const TomlSetting& setting) {
    config.weeklyMinute = setting.isOff() ? std::nullopt : std::optional(setting.minuteOfWeek());
  };
  readSettings(
      parseToml(toml),
      {{"project", [&](auto& setting) { config.project = setting.folder(); }},
       {"targets", [&](auto& setting) { config.targets = setting.list(); }},
       {"prepare", [&](auto& setting) { config.prepare = setting.list(); }},
       {"threshold", [&](auto& setting) { config.threshold = setting.percentage(); }},
       {"floor", [&](auto& setting) { config.floorHeartbeats = setting.amountOrAuto(); }},
       {"gate", [&](auto& setting) { config.gate = setting.percentageOrOff(); }},
       {"budget", [&](auto& setting) { config.budget = setting.percentageOrOff(); }},
       {"confirm-seconds", [&](auto& setting) { config.confirmSeconds = setting.amount(); }},
       {"benchmark", [&](auto& setting) { config.benchmarks = readBenchmarkConfigs(setting); }},
       {"enabled", [&](auto& setting) { config.enabled = setting.flag(); }},
       {"every-pull-request", [&](auto& setting) { config.everyPullRequest = setting.flag(); }},
       {"runs-on", [&](auto& setting) { config.runsOn = setting.filledList(); }},
       {"forks-run-on", [&](auto& setting) { config.forksRunOn = setting.filledList(); }},
       {"max-runners", [&](auto& setting) { config.maxRunners = setting.count(1, kMostShards); }},
       {"share-after-seconds",
        [&](auto& setting) { config.shareAfterSeconds = setting.count(1, kLongestJobSeconds); }},
       {"weekly", readWeekly}},
      "The keys are");
  return config;
}

std::string formatRepositoryConfig(const RepositoryConfig& config) {
  toml::array benchmarks;
  for (const BenchmarkConfig& benchmark : config.benchmarks) {
    benchmarks.push_back(toml::table{{"name", benchmark.name},
                                     {"command", toTomlList(benchmark.command)},
                                     {"samples", benchmark.samples},
                                     {"warmup", benchmark.warmup}});
  }
  toml::table table{{"project", config.project},
                    {"targets", toTomlList(config.targets)},
                    {"prepare", toTomlList(config.prepare)},
                    {"threshold", toPercentText(config.threshold)},
                    {"floor", kAuto},
                    {"gate", false},
                    {"budget", false},
                    {"confirm-seconds", config.confirmSeconds},
                    {"benchmark", std::move(benchmarks)},
                    {"enabled", config.enabled},
                    {"every-pull-request", config.everyPullRequest},
                    {"runs-on", toTomlList(config.runsOn)},
                    {"forks-run-on", toTomlList(config.forksRunOn)},
                    {"max-runners", config.maxRunners},
                    {"share-after-seconds", config.shareAfterSeconds},
                    {"weekly", false}};
  if (config.floorHeartbeats) table.insert_or_assign("floor", *config.floorHeartbeats);
  if (config.budget) table.insert_or_assign("budget", toPercentText(*config.budget));
  if (config.gate) table.insert_or_assign("gate", toPercentText(*config.gate));
  if (config.weeklyMinute) table.insert_or_assign("weekly", toWeekdayText(*config.weeklyMinute));
  std::ostringstream out;
  out << toml::toml_formatter(table, toml::format_flags::allow_unicode_strings) << '\n';
  return out.str();
}

}  // namespace benchwarmer
