#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "bot/http/client_socket.hpp"
#include "bot/http/memory_share.hpp"
#include "bot/http/server.hpp"
#include "bot/http/wire.hpp"

namespace benchwarmer::http {

// What the connections of one server share.
struct ServerShared {
  const Router& router;
  const ServerOptions options;
  const std::string idPrefix;
  std::atomic<uint64_t> requests = 0;
  std::atomic<size_t> connections = 0;
  MemoryPool bodyMemory{.smallBytes = 128 << 10, .capBytes = 128 << 20};
  MemoryPool answerMemory{.smallBytes = 512 << 10, .capBytes = 256 << 20};
  std::atomic<Instant> stoppingSince = Instant::max();

  std::mutex mutex;
  std::condition_variable threadEnded;
  int threads = 0;
};

// One client. Heads are read, and shortcuts answered, on the polling thread; the first step that
// could block moves the connection to a thread of its own, until it has nothing more to read.
// Pistache is not let near the descriptor before isClosed(), so its number cannot pass to another
// client while an answer is due.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(int descriptor, ServerShared& shared);

  // For the polling thread.
  void onReadable();
  void closeIfLate();
  void refuse(int status, std::string_view cause);
  bool isClosed();

 private:
  enum class Phase { waiting, working, workingWithNews, closed };

  void work(bool mayBlock);
  bool serveRequests(bool mayBlock);
  bool readHead();
  bool tryShortcut();
  void handle();
  void streamBody(const BodySink& sink);
  void prepareAnswer(Response response, std::string_view failure = "", bool byShortcut = false);
  void sendAnswer();
  void beginRequest();
  bool moveToThread();
  bool rest();
  void close();

  ServerShared& shared_;
  ClientSocket socket_;
  std::mutex mutex_;  // Guards `phase_`. All else belongs to whoever set it to working.
  Phase phase_ = Phase::waiting;

  std::string input_;
  std::optional<RequestParser> parser_;
  const Route* route_ = nullptr;  // Set once the head is read.
  Instant since_;                 // When the wait for the head began, then when it was read.
  bool answered_ = false;
  bool keepAlive_ = false;
  std::string unsent_;
  std::filesystem::path unsentFile_;
  MemoryShare answerMemory_{shared_.answerMemory};
};

}  // namespace benchwarmer::http
