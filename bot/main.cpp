#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <csignal>
#include <set>
#include <thread>

#include "bot/bot.hpp"
#include "bot/http/server.hpp"
#include "bot/login/sign_in.hpp"
#include "bot/operations/damage.hpp"
#include "bot/operations/housekeeping.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/request_log.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/services.hpp"
#include "bot/setup/doctor.hpp"
#include "bot/setup/setup.hpp"
#include "storage/runs/backup.hpp"

namespace benchwarmer {
namespace {

constexpr std::string_view kUsage = R"(Usage: benchwarmer-server [COMMAND]

With no command, serves until it gets SIGTERM or SIGINT.

Commands:
  doctor        Check the set-up, and say how to mend what is wrong
  backup DIR    Copy the data directory to DIR, which must not exist; the server may be running
  backup DIR --since EARLIER
                The same, but share unchanged archives with the backup EARLIER
  reindex       Rebuild the index from the artifact tree; the server must be stopped
  --version     Print the version
  --help        Print this

Settings come from the environment, such as BENCH_AUTH_TOKENS, BENCHWARMER_ADDR,
BENCHWARMER_BASE_URL and BENCHWARMER_DATA_DIR. docs/operating.md lists them all.
)";

// Returns the signals that end the server. Threads started after this leave them to sigwait().
sigset_t prepareProcess() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  mallopt(M_ARENA_MAX, 4);  // Otherwise each passing thread keeps the memory that it freed.
  if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  sigset_t ending;
  sigemptyset(&ending);
  sigaddset(&ending, SIGTERM);
  sigaddset(&ending, SIGINT);
  pthread_sigmask(SIG_BLOCK, &ending, nullptr);
  return ending;
}

void printNextSteps(const ServerSettings& given, const Services& services, int port) {
  const std::string url =
      given.baseUrl.empty() ? fmt::format("http://localhost:{}", port) : given.baseUrl;
  fmt::print("Benchwarmer is running at {}, with its data in {}\n", url,
             given.dataDirectory.string());
  if (given.tokens.empty()) {
    fmt::print("BENCH_AUTH_TOKENS is not set, so it made an upload token: see {}\n",
               madeTokenFile(given).string());
  }
  if (!services.app.get()) {
    fmt::print(
        "Next, either\n"
        "  - open the /-/setup link in the log to create the GitHub App, or\n"
        "  - in a Lean project, with BENCH_AUTH_TOKEN set to an upload token, run\n"
        "      {}\n",
        uploadCommand(url));
  }
  std::fflush(stdout);
}

int serve(const ServerSettings& settings) {
  const sigset_t ending = prepareProcess();
  Services services(settings);
  const Bot bot(services);
  web::Site site{services};
  addSignIn(site);
  addSetupRoutes(site);
  web::addWebRoutes(site);
  const std::jthread housekeeping = startHousekeeping(services.store, settings);
  const http::Server server(services.router,
                            {settings.address, static_cast<size_t>(settings.maxConnections),
                             std::chrono::seconds(settings.timeoutSeconds), recordExchange});
  logInfo("listening", {{"address", settings.address},
                        {"port", std::to_string(server.port())},
                        {"version", BENCHWARMER_VERSION}});
  printNextSteps(settings, services, server.port());
  int received = 0;
  sigwait(&ending, &received);
  logInfo("stopping once the requests in progress are answered");
  return 0;
}

int reindex(const ServerSettings& settings) {
  requireDataDirectory(settings.dataDirectory);
  std::set<std::filesystem::path> skipped;
  RunStore store(settings.dataDirectory, [&](const auto& file, std::string_view cause) {
    if (skipped.insert(file).second) logSkippedArchive(file, cause);
  });
  store.rebuildIndex();
  fmt::print("Archives indexed: {}\n", store.catchUp());
  if (!skipped.empty()) {
    fmt::print("Archives skipped: {}. {}\n", skipped.size(), kBrokenArchiveRemedy);
  }
  return 0;
}

int backUpTo(const ServerSettings& settings, std::string_view destination,
             std::optional<std::filesystem::path> earlier = {}) {
  const sigset_t ending = prepareProcess();
  const auto interrupted = [&] {
    const timespec noWait{};
    return sigtimedwait(&ending, nullptr, &noWait) > 0;
  };
  const Backup made =
      backUp(settings.dataDirectory, {destination, std::move(earlier), interrupted});
  for (const std::filesystem::path& file : made.damaged) {
    fmt::print(stderr, "{} is damaged, and was left out. {}\n", file.string(), remedyFor(file));
  }
  fmt::print("Archives copied: {}. ", made.copied);
  if (made.shared > 0) fmt::print("Shared with the earlier backup: {}. ", made.shared);
  fmt::print("To restore, use {} as BENCHWARMER_DATA_DIR.\n", destination);
  return 0;
}

int runServerCommand(const std::vector<std::string_view>& arguments) {
  const auto settings = [] { return readServerSettings(std::getenv); };
  const auto is = [&](std::string_view command, size_t operands = 0) {
    return arguments.size() == operands + 1 && arguments.front() == command;
  };
  if (arguments.empty()) return serve(settings());
  if (is("doctor")) return runDoctor(settings());
  if (is("reindex")) return reindex(settings());
  if (is("backup", 1) && !arguments[1].starts_with('-')) return backUpTo(settings(), arguments[1]);
  if (is("backup", 3) && !arguments[1].starts_with('-') && arguments[2] == "--since") {
    return backUpTo(settings(), arguments[1], arguments[3]);
  }
  if (is("--version")) return std::puts("benchwarmer-server " BENCHWARMER_VERSION) < 0 ? 1 : 0;
  const bool askedForHelp = arguments.back() == "--help" || arguments.back() == "-h";
  fmt::print(askedForHelp ? stdout : stderr, "{}", kUsage);
  return askedForHelp ? 0 : 2;
}

}  // namespace
}  // namespace benchwarmer

int main(int argc, char** argv) {
  try {
    return benchwarmer::runServerCommand({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "benchwarmer-server: %s\n", error.what());
    return 1;
  }
}
