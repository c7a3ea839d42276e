#pragma once

#include <sys/resource.h>

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "runner/system/process.hpp"
#include "storage/system/files.hpp"
#include "tests/support/http_client.hpp"

namespace benchwarmer::testing {

inline constexpr const char* kUploadToken = "upload-token-for-tests";

// Polls until the condition holds. False if it never did.
bool eventually(const std::function<bool()>& condition,
                std::chrono::seconds deadline = std::chrono::seconds(60));

// Overwrites the first page of a table, as a bad disk might. The database must not be open.
void zeroTable(const fs::path& database, std::string_view table);

// The real benchwarmer-server on loopback. Its port and its data directory are known before the
// first start, and stay the same through restarts.
class ServerProcess {
 public:
  ServerProcess();
  ~ServerProcess();

  // Returns once /health answers. Throws, quoting the log, if the server exits instead.
  void start();
  // Sends SIGTERM, and returns the exit code.
  int stop();
  void kill();

  // A limit on the size of files stands in for a full disk. It holds from now on, also through
  // restarts, and stops the log too.
  void limitFiles(rlim_t bytes);

  // Runs a subcommand, such as `backup`, with the same settings.
  ProcessResult runCommand(const std::vector<std::string>& arguments) const;

  int port() const { return port_; }
  pid_t pid() const { return process_->pid(); }
  std::string url(std::string_view path = "") const;
  fs::path dataDirectory() const { return folder_.path() / "data"; }
  int peakMegabytes() const;  // Of memory, since the latest start.
  std::string log() const;    // Of every start so far.

  HttpReply get(std::string_view path, const Headers& headers = {}) const;
  // Posts to `/owner/name/sha`, with kUploadToken unless `headers` has an Authorization.
  HttpReply upload(std::string_view path, const std::string& archive, Headers headers = {}) const;

  // Read at each start. It begins with the address, data directory, base URL and kUploadToken.
  std::map<std::string, std::optional<std::string>> environment;

 private:
  TemporaryDirectory folder_;
  int reservation_;
  int port_ = 0;
  rlim_t fileLimit_ = RLIM_INFINITY;
  std::optional<Process> process_;
};

}  // namespace benchwarmer::testing
