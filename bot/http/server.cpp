#include "bot/http/server.hpp"

#include <fmt/format.h>
#include <pistache/listener.h>
#include <pistache/peer.h>
#include <pistache/transport.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <unordered_map>

#include "bot/http/connection.hpp"
#include "storage/system/digest.hpp"

// Pistache accepts, polls and finds routes. Its own reading and writing are not used: it buffers
// whole bodies, spins on a stalled reader, and can hand a reply to the wrong client.
namespace benchwarmer::http {
namespace {

namespace Tcp = Pistache::Tcp;
namespace Polling = Pistache::Polling;

constexpr size_t kPollingThreads = 2;

// The connections of one polling thread.
class ConnectionTable : public Tcp::Handler {
 public:
  explicit ConnectionTable(ServerShared& shared) : shared(shared) {}

  std::shared_ptr<Tcp::Handler> clone() const override {
    return std::make_shared<ConnectionTable>(shared);
  }

  void onConnection(const std::shared_ptr<Tcp::Peer>& peer) override {
    const auto& connection = connections[peer->fd()] =
        std::make_shared<Connection>(peer->fd(), shared);
    if (++shared.connections > shared.options.maxConnections) {
      connection->refuse(503, "too many connections");
    }
  }

  void onDisconnection(const std::shared_ptr<Tcp::Peer>& peer) override {
    shared.connections -= connections.erase(peer->fd());
  }

  // Only what a closed connection left unread comes here.
  void onInput(const char*, size_t, const std::shared_ptr<Tcp::Peer>&) override {}

  ServerShared& shared;
  std::unordered_map<uint64_t, std::shared_ptr<Connection>> connections;
};

// Keeps the events of open connections from Pistache, and passes on the rest.
class GuardedTransport : public Tcp::Transport {
 public:
  explicit GuardedTransport(const std::shared_ptr<ConnectionTable>& table)
      : Tcp::Transport(table), table_(table) {}
  ~GuardedTransport() override { close(ticker_); }

  std::shared_ptr<Pistache::Aio::Handler> clone() const override {
    return std::make_shared<GuardedTransport>(std::make_shared<ConnectionTable>(table_->shared));
  }

  void registerPoller(Polling::Epoll& poller) override {
    Tcp::Transport::registerPoller(poller);
    const itimerspec twiceASecond{{0, 500'000'000}, {0, 500'000'000}};
    timerfd_settime(ticker_, 0, &twiceASecond, nullptr);
    poller.addFd(ticker_, Pistache::Flags(Polling::NotifyOn::Read), Polling::Tag(ticker_));
  }

  void onReady(const Pistache::Aio::FdSet& events) override {
    std::vector<Polling::Event> passedOn;
    for (const auto& event : events) {
      const auto found = table_->connections.find(event.getTag().value());
      if (event.getTag() == Polling::Tag(ticker_)) {
        tick();
      } else if (found != table_->connections.end() && !found->second->isClosed()) {
        found->second->onReadable();
      } else {
        passedOn.emplace_back(event.getTag()).flags.setFlag(Polling::NotifyOn::Read);
      }
    }
    Tcp::Transport::onReady(Pistache::Aio::FdSet(std::move(passedOn)));
  }

 private:
  void tick() {
    if (uint64_t ticks = 0; read(ticker_, &ticks, sizeof ticks) < 0) return;
    for (const auto& [descriptor, connection] : table_->connections) connection->closeIfLate();
  }

  std::shared_ptr<ConnectionTable> table_;
  int ticker_ = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
};

}  // namespace

struct Server::State {
  State(const Router& router, ServerOptions options)
      : shared{router, std::move(options), randomToken(4)} {}

  ServerShared shared;
  Tcp::Listener listener;
};

Server::Server(const Router& router, ServerOptions options)
    : state_(std::make_unique<State>(router, std::move(options))) {
  const auto table = std::make_shared<ConnectionTable>(state_->shared);
  Tcp::Listener& listener = state_->listener;
  listener.init(kPollingThreads, Pistache::Flags(Tcp::Options::NoDelay | Tcp::Options::ReuseAddr |
                                                 Tcp::Options::CloseOnExec));
  listener.setHandler(table);
  listener.setTransportFactory([table] { return std::make_shared<GuardedTransport>(table); });
  const std::string& address = state_->shared.options.address;
  try {
    listener.bind(Pistache::Address(address));
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot listen on {}: {}", address, error.what()));
  }
  listener.runThreaded();
}

Server::~Server() {
  ServerShared& shared = state_->shared;
  std::unique_lock lock(shared.mutex);
  shared.stoppingSince = instantNow();
  shared.threadEnded.wait(lock, [&] { return shared.threads == 0; });
  lock.unlock();
  state_->listener.shutdown();
}

int Server::port() const {
  return state_->listener.getPort();
}

}  // namespace benchwarmer::http
