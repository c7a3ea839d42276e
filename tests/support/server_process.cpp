#include "tests/support/server_process.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "storage/database/database.hpp"
#include "tests/support/programs.hpp"

namespace benchwarmer::testing {

bool eventually(const std::function<bool()>& condition, std::chrono::seconds deadline) {
  const auto end = std::chrono::steady_clock::now() + deadline;
  for (int pause = 2; !condition(); pause = std::min(pause + 2, 50)) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(pause));
  }
  return true;
}

void zeroTable(const fs::path& database, std::string_view table) {
  const SqlRow page = Database(database)
                          .query(
                              "SELECT (rootpage - 1) * page_size, page_size"
                              " FROM sqlite_schema, pragma_page_size WHERE name = ?",
                              table)
                          .at(0);
  writeFile(database,
            readFile(database).replace(page.integer(0), page.integer(1), page.integer(1), '\0'));
}

// A socket that is bound but does not listen keeps the port from others, yet lets the server bind.
ServerProcess::ServerProcess() : reservation_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int on = 1;
  setsockopt(reservation_, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(reservation_, generic, size) != 0 || getsockname(reservation_, generic, &size) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot reserve a port");
  }
  port_ = ntohs(address.sin_port);
  environment = {{"BENCHWARMER_ADDR", fmt::format("127.0.0.1:{}", port_)},
                 {"BENCHWARMER_DATA_DIR", dataDirectory()},
                 {"BENCHWARMER_BASE_URL", url()},
                 {"BENCH_AUTH_TOKENS", kUploadToken}};
}

ServerProcess::~ServerProcess() {
  close(reservation_);
}

void ServerProcess::start() {
  const std::string blocks =
      fileLimit_ == RLIM_INFINITY ? "hard" : std::to_string(fileLimit_ / 1024);
  process_.emplace(
      Command{.arguments = {"bash", "-c", R"(ulimit -Sf "$2" && exec "$0" >>"$1" 2>&1)",
                            builtProgram("benchwarmer-server"), folder_.path() / "log", blocks},
              .environment = environment});
  siginfo_t ended{};
  const bool settled = eventually([&] {
    waitid(P_PID, pid(), &ended, WEXITED | WNOHANG | WNOWAIT);
    return ended.si_pid != 0 || get("/health").status == 200;
  });
  if (!settled || ended.si_pid != 0) {
    throw std::runtime_error("the server did not start:\n" + log());
  }
}

int ServerProcess::stop() {
  ::kill(pid(), SIGTERM);
  const int exitCode = process_->wait().exitCode;
  process_.reset();
  return exitCode;
}

void ServerProcess::kill() {
  process_.reset();
}

void ServerProcess::limitFiles(rlim_t bytes) {
  fileLimit_ = bytes;
  const rlimit limit{bytes, RLIM_INFINITY};
  if (process_ && prlimit(pid(), RLIMIT_FSIZE, &limit, nullptr) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot limit the server's files");
  }
}

ProcessResult ServerProcess::runCommand(const std::vector<std::string>& arguments) const {
  Command command{.arguments = {builtProgram("benchwarmer-server")},
                  .environment = environment,
                  .timeout = std::chrono::minutes(2)};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return runProcess(command);
}

std::string ServerProcess::url(std::string_view path) const {
  return fmt::format("http://127.0.0.1:{}{}", port_, path);
}

int ServerProcess::peakMegabytes() const {
  const std::string status = readFile(fmt::format("/proc/{}/status", pid()));
  return std::stoi(status.substr(status.find("VmHWM:") + 6)) / 1024;
}

std::string ServerProcess::log() const {
  return readFile(folder_.path() / "log");
}

HttpReply ServerProcess::get(std::string_view path, const Headers& headers) const {
  return httpGet(url(path), headers);
}

HttpReply ServerProcess::upload(std::string_view path, const std::string& archive,
                                Headers headers) const {
  headers.merge(bearer(kUploadToken));
  return httpRequest("POST", url(path), headers, archive);
}

}  // namespace benchwarmer::testing
