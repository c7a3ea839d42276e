// What Pistache gets wrong when left to itself, and the limits on clients.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <deque>
#include <future>
#include <thread>

#include "bot/http/server.hpp"
#include "bot/http/wire.hpp"
#include "tests/support/http_socket.hpp"
#include "tests/support/server_process.hpp"

namespace benchwarmer::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Not;

size_t openDescriptors() {
  return std::distance(fs::directory_iterator("/proc/self/fd"), {});
}

struct HttpAdapter : ::testing::Test {
  HttpAdapter() {
    const auto echo = [](const http::IncomingRequest& request) {
      return http::textResponse(200, request.parameter("word") + request.query("q") + request.body);
    };
    router.add({.method = "GET", .pattern = "/quick/:word", .handler = echo, .shortcut = echo});
    router.add({.method = "POST", .pattern = "/echo", .handler = echo, .maxBodyBytes = 25 << 20});
    router.get("/slow/:word", echo);
    router.get("/:first/:second/:word", echo);
    router.get("/file", [&](const http::IncomingRequest&) {
      return http::Response{.file = folder.path() / "file"};
    });
    router.get("/large", [](const http::IncomingRequest&) {
      return http::textResponse(200, std::string(12 << 20, 'x'));
    });
    router.get("/throw", [](const http::IncomingRequest&) -> http::Response {
      throw std::logic_error("hush");
    });
    router.get("/redirect", [](const http::IncomingRequest& request) {
      return http::redirectTo(request.query("q"));
    });
    router.get("/wait", [&](const http::IncomingRequest&) {
      waiting = true;
      released.get_future().wait();
      return http::textResponse(200, "waited");
    });
    writeFile(folder.path() / "file", "");
    fs::resize_file(folder.path() / "file", 64 << 20);
  }

  int start(http::ServerOptions options = {}) {
    return server.emplace(router, std::move(options)).port();
  }

  HttpReply ask(std::string_view request) { return HttpSocket(server->port()).ask(request); }
  HttpReply get(std::string_view target, std::string_view headers = "") {
    return ask(requestHead("GET", target, headers));
  }

  TemporaryDirectory folder;
  std::atomic<bool> waiting = false;
  std::promise<void> released;
  http::Router router;
  std::optional<http::Server> server;
};

TEST(RequestParser, AChunkedRequestMayBeCutAnywhere) {
  const std::string whole =
      requestHead("POST", "/", "Transfer-Encoding: chunked\r\nX-Name: value\r\n") +
      "3\r\none\r\nA;note=1\r\n\r\n0\r\n\r\ntwo\r\n0\r\nX-Name: trailer\r\n\r\n";
  for (size_t first = 0; first < whole.size(); ++first) {
    for (const size_t step : {size_t{1}, whole.size()}) {
      http::RequestParser parser;
      std::string input = whole.substr(0, first);
      std::string body;
      size_t offered = first;
      const auto offerMore = [&] {
        if (offered >= whole.size()) throw std::logic_error("it wants more than was sent");
        input += whole.substr(std::exchange(offered, offered + step), step);
      };
      while (!parser.readHead(input)) offerMore();
      while (!parser.readBody(input, [&](std::string_view bytes) { body += bytes; })) offerMore();
      ASSERT_EQ(body, "one\r\n0\r\n\r\ntwo") << first;
      ASSERT_EQ(parser.request().header("x-name"), "value");
    }
  }
}

TEST(RequestParser, AChunkedBodyMayBeEmptyAndComeByteByByte) {
  http::RequestParser parser;
  std::string input = requestHead("POST", "/", "Transfer-Encoding: chunked\r\n");
  ASSERT_TRUE(parser.readHead(input));
  for (const char byte : std::string("0\r\n\r\n")) {
    EXPECT_FALSE(parser.finished());
    parser.readBody(input += byte, [](std::string_view) { ADD_FAILURE(); });
  }
  EXPECT_TRUE(parser.finished());
}

TEST_F(HttpAdapter, HeadersAreNotJudged) {
  start();
  for (const std::string line :
       {"Cookie: a=b; flag", "Cache-Control: max-stale", "Cache-Control: max-age=0, immutable",
        "Date: 2027-01-02T06:00:00Z", "Accept: text/html, image/gif, *; q=.2, */*; q=.2",
        "Content-Type: binary/octet-stream"}) {
    EXPECT_EQ(get("/quick/fine", line + "\r\n").body, "fine") << line;
  }
  EXPECT_EQ(get("/quick/fine", "X-Long: " + std::string(15'000, 'x') + "\r\n").body, "fine");
}

TEST_F(HttpAdapter, PathsAreDecodedAndReservedOnesFallIntoNoOtherRoute) {
  start();
  EXPECT_EQ(get("//slow/a%2Fb+c/?q=%C3%A9+x&q=again").body, "a/b+cé x");
  EXPECT_EQ(get("/a/b/:c").body, ":c");
  EXPECT_EQ(get("/-/b/c").status, 404);
  EXPECT_EQ(get(std::string(15'000, '/')).status, 404);
  EXPECT_EQ(ask(requestHead("DELETE", "/slow/a")).status, 405);
}

TEST_F(HttpAdapter, MalformedAndOversizedRequestsAreRefused) {
  start();
  const auto post = [&](const std::string& headers, const std::string& body = "") {
    return ask(requestHead("POST", "/echo", headers) + body).status;
  };
  EXPECT_EQ(get(std::string(100'000, '/')).status, 431);
  EXPECT_EQ(get("/quick/a", "X-Long: " + std::string(1 << 20, 'x') + "\r\n").status, 431);
  EXPECT_EQ(ask("\x16\x03\x01 not http\r\n\r\n").status, 400);
  EXPECT_EQ(post("Content-Length: 99999999999\r\n"), 413);
  EXPECT_EQ(post("Content-Length: -1\r\n"), 400);
  EXPECT_EQ(post("Content-Length: 1\r\nContent-Length: 2\r\n", "ab"), 400);
  EXPECT_EQ(post("Content-Length: 5\r\nTransfer-Encoding: chunked\r\n", "0\r\n\r\n"), 400);
  EXPECT_EQ(post("Transfer-Encoding: gzip\r\n"), 400);
  EXPECT_EQ(post("Transfer-Encoding: chunked\r\n", "zz\r\n"), 400);
  EXPECT_EQ(post("Transfer-Encoding: chunked\r\n", "1;" + std::string(100'000, 'x')), 400);
  EXPECT_EQ(post("Transfer-Encoding: chunked\r\n", "2000000\r\n" + std::string(26 << 20, 'x')),
            413);
}

TEST_F(HttpAdapter, ExpectIsAnswered) {
  HttpSocket client(start());
  EXPECT_EQ(
      client.ask(requestHead("POST", "/echo", "Expect: 100-continue\r\nContent-Length: 2\r\n"))
          .status,
      100);
  EXPECT_EQ(client.ask("hi").body, "hi");
}

TEST_F(HttpAdapter, PipelinedRequestsAreAllAnsweredInOrder) {
  HttpSocket client(start());
  std::string requests;
  for (int i = 0; i < 100; ++i) {
    requests += requestHead("GET", fmt::format("/{}/{}", i % 45 == 44 ? "slow" : "quick", i));
  }
  client.send(requests);
  for (int i = 0; i < 100; ++i) ASSERT_EQ(client.receive().body, std::to_string(i));
}

TEST_F(HttpAdapter, HeadHasNoBodyAndOldClientsAreHungUpOn) {
  HttpSocket client(start());
  client.send("HEAD /slow/four HTTP/1.0\r\n\r\n");
  EXPECT_THAT(client.receiveUntilClosed(),
              ::testing::AllOf(HasSubstr("Content-Length: 4\r\n"), EndsWith("\r\n\r\n")));
}

TEST_F(HttpAdapter, RepliesLeakNoExceptionAndSplitNoHeader) {
  const std::string url = fmt::format("http://127.0.0.1:{}", start());
  const HttpReply failed = httpGet(url + "/throw");
  EXPECT_EQ(failed.status, 500);
  EXPECT_THAT(failed.body, Not(HasSubstr("hush")));
  EXPECT_THAT(failed.body, HasSubstr(failed.headers.at("x-request-id")));
  EXPECT_FALSE(httpGet(url + "/redirect?q=/a%0d%0aPlanted:%20yes").headers.contains("planted"));
}

TEST_F(HttpAdapter, NoReplyReachesTheWrongClientAndNoDescriptorLeaks) {
  const int port = start();
  const size_t before = openDescriptors();
  for (int i = 0; i < 1500; ++i) {
    HttpSocket(port).send(requestHead("GET", i % 100 == 0 ? "/file"
                                             : i % 2 == 0 ? "/slow/gone"
                                                          : "/quick/gone"));
    ASSERT_EQ(get(fmt::format("/quick/{}", i)).body, std::to_string(i));
  }
  EXPECT_TRUE(eventually([&] { return openDescriptors() <= before; }));
}

TEST_F(HttpAdapter, StalledClientsDelayNoOneAndDoNotHoldUpTheEnd) {
  const int port = start({.timeout = 1h});
  std::deque<HttpSocket> stalled;
  for (int i = 0; i < 4; ++i) {
    stalled.emplace_back(port).send(requestHead("GET", i % 2 == 0 ? "/file" : "/large"));
    stalled.emplace_back(port).send(requestHead("POST", "/echo", "Content-Length: 9\r\n") + "a");
    stalled.emplace_back(port).send("GET /qui");
  }
  for (int i = 0; i < 4; ++i) {
    EXPECT_EQ(get("/quick/alive").body, "alive");
    EXPECT_EQ(ask(requestHead("POST", "/echo", "Content-Length: 2\r\n") + "hi").body, "hi");
  }
  EXPECT_EQ(stalled[0].receive().body.size(), 64 << 20);
  server.reset();
}

TEST_F(HttpAdapter, OnlyClientsThatStallTimeOut) {
  const int port = start({.timeout = 1s});
  HttpSocket waiter(port);
  waiter.send(requestHead("GET", "/wait"));
  HttpSocket steady(port);
  steady.send(requestHead("POST", "/echo", "Transfer-Encoding: chunked\r\n"));
  std::jthread sender([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(20ms)) {
      steady.send("400\r\n" + std::string(1024, 'x') + "\r\n");
    }
  });
  EXPECT_EQ(ask("GET /qui").status, 408);
  EXPECT_EQ(ask(requestHead("POST", "/echo", "Content-Length: 9\r\n") + "a").status, 408);
  sender = {};
  released.set_value();
  EXPECT_EQ(steady.ask("0\r\n\r\n").status, 200);
  EXPECT_EQ(waiter.receive().body, "waited");
  EXPECT_EQ(waiter.receiveUntilClosed(), "");
}

TEST_F(HttpAdapter, ConnectionsPastTheLimitAreRefused) {
  const int port = start({.maxConnections = 3});
  std::deque<HttpSocket> held;
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(held.emplace_back(port).ask(requestHead("GET", "/quick/a")).status, 200);
  }
  EXPECT_EQ(HttpSocket(port).receive().status, 503);
  held.pop_back();
  EXPECT_TRUE(eventually([&] { return get("/quick/a").status == 200; }));
}

TEST_F(HttpAdapter, LargeBodiesShareACapOnMemoryThatSparesSmallOnes) {
  const int port = start();
  const std::string almost =
      requestHead("POST", "/echo", "Content-Length: 26000000\r\n") + std::string(24 << 20, 'x');
  std::deque<HttpSocket> held;
  for (int i = 0; i < 5; ++i) held.emplace_back(port).send(almost);
  const auto post = [&](size_t size) {
    return ask(requestHead("POST", "/echo", fmt::format("Content-Length: {}\r\n", size)) +
               std::string(size, 'x'))
        .status;
  };
  EXPECT_TRUE(eventually([&] { return post(20 << 20) == 503; }));
  EXPECT_EQ(post(100'000), 200);
  held.clear();
  EXPECT_TRUE(eventually([&] { return post(20 << 20) == 200; }));
}

}  // namespace
}  // namespace benchwarmer::testing
