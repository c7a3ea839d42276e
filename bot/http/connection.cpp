#include "bot/http/connection.hpp"

#include <fmt/format.h>

#include <fstream>
#include <thread>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"
#include "storage/database/database.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer::http {
namespace {

constexpr int kMaxShortcutsInTurn = 32;
constexpr size_t kFileChunkBytes = 128 << 10;

const Route kUnreadRequest{.pattern = "(unread)"};

// Call it from a catch block.
Response explainException(const IncomingRequest& request, std::string& failure) {
  try {
    throw;
  } catch (const ClientGone&) {
    throw;
  } catch (const Error& error) {
    failure = error.what();
    return errorResponse(error.status, failure);
  } catch (const LimitError& error) {
    failure = error.what();
    return errorResponse(413, failure);
  } catch (const InputError& error) {
    failure = error.what();
    return errorResponse(400, failure);
  } catch (const DamagedArchive& error) {
    failure = error.what();
    return errorResponse(500, failure);
  } catch (const DamagedDatabase& error) {
    failure = error.what();
    return errorResponse(503, "one of the server's databases is damaged: /health says more");
  } catch (const std::exception& error) {
    failure = error.what();
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    const int code = system != nullptr ? system->code().value() : 0;
    if (code == ENOSPC || code == EDQUOT || code == EFBIG) {
      return errorResponse(507, "the server's disk is full");
    }
    return errorResponse(500, "internal error: see the server's log for request " + request.id);
  }
}

}  // namespace

Connection::Connection(int descriptor, ServerShared& shared)
    : shared_(shared), socket_(descriptor, shared.options.timeout, shared.stoppingSince) {
  beginRequest();
}

void Connection::onReadable() {
  {
    const std::lock_guard lock(mutex_);
    if (phase_ == Phase::working) phase_ = Phase::workingWithNews;
    if (phase_ != Phase::waiting) return;
    phase_ = Phase::working;
  }
  work(false);
}

void Connection::closeIfLate() {
  {
    const std::lock_guard lock(mutex_);
    if (phase_ != Phase::waiting || instantNow() < since_ + shared_.options.timeout) return;
  }
  if (parser_->begun()) return refuse(408, "the request's head came too slowly");
  close();
}

void Connection::refuse(int status, std::string_view cause) {
  route_ = &kUnreadRequest;
  prepareAnswer(errorResponse(status, cause), cause);
  try {
    std::string_view bytes = unsent_;
    socket_.sendWhatFits(bytes);
  } catch (const ClientGone&) {
  }
  close();
}

bool Connection::isClosed() {
  const std::lock_guard lock(mutex_);
  return phase_ == Phase::closed;
}

void Connection::work(bool mayBlock) {
  try {
    if (serveRequests(mayBlock)) return;
  } catch (const std::exception&) {
    // The client is gone, or half an answer has been sent: nothing more can be said.
  }
  close();
}

// False when the connection is to be closed.
bool Connection::serveRequests(bool mayBlock) {
  for (int served = 0;; ++served) {
    if (!mayBlock && served == kMaxShortcutsInTurn) return moveToThread();
    while (route_ == nullptr && !readHead()) {
      if (!socket_.receiveAvailable(input_) && rest()) return true;
    }
    if (mayBlock) {
      if (!answered_) handle();
      sendAnswer();
    } else {
      if (!answered_ && !tryShortcut()) return moveToThread();
      std::string_view bytes = unsent_;
      socket_.sendWhatFits(bytes);
      unsent_.erase(0, unsent_.size() - bytes.size());
      if (!unsent_.empty() || !unsentFile_.empty()) return moveToThread();
    }
    if (!keepAlive_) break;
    beginRequest();
  }
  if (parser_->finished() && input_.empty()) return false;
  if (!mayBlock) return moveToThread();
  socket_.finishSending();
  return false;
}

bool Connection::readHead() {
  try {
    if (!parser_->readHead(input_)) return false;
    since_ = instantNow();
    if (since_ > shared_.stoppingSince.load()) throw Error(503, "the server is stopping");
    route_ = &shared_.router.match(parser_->request());
  } catch (const Error& error) {
    route_ = &kUnreadRequest;
    prepareAnswer(errorResponse(error.status, error.what()), error.what());
  }
  return true;
}

bool Connection::tryShortcut() {
  if (!route_->shortcut || !parser_->finished()) return false;
  std::optional<Response> response;
  try {
    response = route_->shortcut(parser_->request());
  } catch (const std::exception&) {
    return false;  // The handler will meet the same fault, and explain it.
  }
  if (response) prepareAnswer(std::move(*response), "", true);
  return answered_;
}

void Connection::handle() {
  IncomingRequest& request = parser_->request();
  try {
    MemoryShare bodyMemory(shared_.bodyMemory);
    if (route_->streamsBody) {
      request.streamBody = [this](const BodySink& sink) { streamBody(sink); };
    } else {
      streamBody([&](std::string_view bytes) {
        bodyMemory.resize(request.body.size() + bytes.size());
        request.body += bytes;
      });
    }
    prepareAnswer(shared_.router.suitedTo(request, route_->handler(request)));
  } catch (const std::exception&) {
    std::string failure;
    Response response = explainException(request, failure);
    prepareAnswer(shared_.router.suitedTo(request, std::move(response)), failure);
  }
  std::string().swap(request.body);
}

void Connection::streamBody(const BodySink& sink) {
  if (parser_->finished()) return;
  const auto checkSize = [&](uint64_t bytes) {
    if (bytes <= static_cast<uint64_t>(route_->maxBodyBytes)) return;
    throw Error(413, fmt::format("the body is over the limit of {} bytes", route_->maxBodyBytes));
  };
  checkSize(parser_->declaredLength().value_or(0));
  if (toLower(parser_->request().header("expect")) == "100-continue") {
    socket_.send("HTTP/1.1 100 Continue\r\n\r\n");
  }
  uint64_t received = 0;
  const BodySink counting = [&](std::string_view bytes) {
    checkSize(received += bytes.size());
    sink(bytes);
  };
  while (!parser_->readBody(input_, counting)) socket_.receive(input_);
}

void Connection::prepareAnswer(Response response, std::string_view failure, bool byShortcut) {
  const IncomingRequest& request = parser_->request();
  answerMemory_.resize(response.body.size());
  keepAlive_ = route_ != &kUnreadRequest && parser_->finished() && parser_->keepsAlive();
  response.headers.emplace_back("Connection", keepAlive_ ? "keep-alive" : "close");
  response.headers.emplace_back("X-Request-Id", request.id);
  if (!route_->corsOrigin.empty()) {
    response.headers.emplace_back("Access-Control-Allow-Origin", route_->corsOrigin);
  }
  unsent_ = formatResponseHead(
      response, response.file.empty() ? response.body.size() : file_size(response.file));
  if (request.method != "HEAD") {
    unsent_ += response.body;
    unsentFile_ = response.file;
  }
  answered_ = true;
  if (!shared_.options.observe) return;
  const std::chrono::duration<double> taken = instantNow() - since_;
  shared_.options.observe({request, *route_, response.status, taken.count(), byShortcut, failure});
}

void Connection::sendAnswer() {
  if (!unsent_.empty()) socket_.send(unsent_);
  if (unsentFile_.empty()) return;
  std::ifstream file(unsentFile_, std::ios::binary);
  std::string buffer(kFileChunkBytes, '\0');
  while (file.read(buffer.data(), kFileChunkBytes).gcount() > 0) {
    socket_.send(std::string_view(buffer).substr(0, file.gcount()));
  }
  keepAlive_ &= file.eof();
}

void Connection::beginRequest() {
  parser_.emplace();
  parser_->request().id = fmt::format("{}-{}", shared_.idPrefix, ++shared_.requests);
  route_ = nullptr;
  since_ = instantNow();
  answered_ = false;
  std::string().swap(unsent_);
  unsentFile_.clear();
  answerMemory_.resize(0);
  input_.shrink_to_fit();
}

bool Connection::moveToThread() {
  const std::lock_guard lock(shared_.mutex);
  if (shared_.threads == 0 && instantNow() > shared_.stoppingSince.load()) return false;
  std::thread([self = shared_from_this(), &shared = shared_]() mutable {
    self->work(true);
    self.reset();
    const std::lock_guard ending(shared.mutex);
    --shared.threads;
    shared.threadEnded.notify_all();
  }).detach();
  ++shared_.threads;
  return true;
}

// Gives the connection back to the polling thread, unless that has seen new input meanwhile.
bool Connection::rest() {
  const std::lock_guard lock(mutex_);
  phase_ = phase_ == Phase::workingWithNews ? Phase::working : Phase::waiting;
  return phase_ == Phase::waiting;
}

void Connection::close() {
  const std::lock_guard lock(mutex_);
  phase_ = Phase::closed;
  socket_.shutDown();
}

}  // namespace benchwarmer::http
