#include "runner/system/machine.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "analysis/support/text.hpp"

namespace benchwarmer {

Machine describeMachine() {
  utsname kernel{};
  uname(&kernel);
  const std::string distribution =
      replaceAll(readSystemField("/etc/os-release", "PRETTY_NAME", '='), "\"", "");
  const std::string model = readSystemField("/proc/cpuinfo", "model name", ':');
  return {.os = fmt::format("{}{}{} {}", distribution, distribution.empty() ? "" : ", ",
                            kernel.sysname, kernel.release),
          .cpu = model.empty() ? kernel.machine : model,
          .cores = static_cast<int>(allowedCpus().size()),
          .memoryBytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))};
}

std::vector<int> allowedCpus() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cpus;
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) cpus.push_back(cpu);
  }
  return cpus;
}

std::string readSystemFile(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return std::string(trim(text.view()));
}

std::vector<std::filesystem::path> listSystemFolder(const std::filesystem::path& folder) {
  std::error_code unreadable;
  const std::filesystem::directory_iterator first(folder, unreadable);
  std::vector<std::filesystem::path> entries(first, end(first));
  std::sort(entries.begin(), entries.end());
  return entries;
}

std::string readSystemField(const std::filesystem::path& path, std::string_view key,
                            char separator) {
  std::ifstream file(path);
  for (std::string text; std::getline(file, text);) {
    const std::string_view line = text;
    const size_t at = line.find(separator);
    if (at != std::string_view::npos && trim(line.substr(0, at)) == key) {
      return std::string(trim(line.substr(at + 1)));
    }
  }
  return "";
}

}  // namespace benchwarmer
