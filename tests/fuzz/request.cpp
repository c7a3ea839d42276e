#include "bot/http/router.hpp"
#include "bot/http/wire.hpp"

using namespace benchwarmer;

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  http::Router router;
  for (const char* pattern : {"/", "/:owner/:name/:commit", "/-/runner/:file"}) {
    router.get(pattern, {});
  }
  std::string_view rest(data, size);
  std::string input;
  const auto receive = [&] {
    const std::string_view piece = rest.substr(0, 1 + size % 31);
    rest.remove_prefix(piece.size());
    input += piece;
    return !piece.empty();
  };
  try {
    http::RequestParser parser;
    while (!parser.readHead(input)) {
      if (!receive()) return 0;
    }
    router.match(parser.request());
    parser.request().cookie("session");
    parser.request().bearerToken();
    while (!parser.readBody(input, [](std::string_view) {}) && receive()) {
    }
  } catch (const http::Error&) {
  }
  return 0;
}
