#include "tests/bot/web/browser.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "tests/support/server_process.hpp"

namespace benchwarmer::testing {
namespace {

std::string oneField(std::string_view name, std::string_view value) {
  return json::Writer().beginObject().field(name, value).endObject().str();
}

std::string browserCapabilities(const fs::path& profile, bool runsScripts) {
  std::vector<std::string> arguments = {"--headless",
                                        "--disable-gpu",
                                        "--disable-quic",
                                        "--disable-dev-shm-usage",
                                        "--no-first-run",
                                        "--no-proxy-server",
                                        "--disable-background-networking",
                                        "--disable-component-update",
                                        "--disable-sync",
                                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                                        "--window-size=1280,900",
                                        "--user-data-dir=" + profile.string()};
  if (geteuid() == 0) {
    arguments.emplace_back("--no-sandbox");  // It will not start as root otherwise.
  }
  return fmt::format(R"({{"capabilities": {{"alwaysMatch": {{
      "timeouts": {{"implicit": 30000}}, "goog:loggingPrefs": {{"browser": "WARNING"}},
      "goog:chromeOptions": {{"args": {},
        "prefs": {{"profile.managed_default_content_settings.javascript": {}}}}}}}}}}})",
                     json::Writer().value(arguments).str(), runsScripts ? 1 : 2);
}

}  // namespace

Browser::Browser(bool runsScripts) {
  const fs::path log = folder_.path() / "driver.log";
  writeFile(log, "");
  driver_.emplace(
      Command{.arguments = {"sh", "-c", "exec chromedriver --port=0 >\"$0\" 2>&1", log}});
  const bool started = eventually([&] {
    constexpr std::string_view kAnnouncement = "successfully on port ";
    const std::string output = readFile(log);
    const size_t at = output.find(kAnnouncement);
    if (at == std::string::npos || output.find('.', at) == std::string::npos) return false;
    url_ = fmt::format("http://127.0.0.1:{}/session",
                       std::stoi(output.substr(at + kAnnouncement.size())));
    return true;
  });
  if (!started) throw std::runtime_error("chromedriver did not start: " + readFile(log));
  const json::Document session =
      post("", browserCapabilities(folder_.path() / "profile", runsScripts));
  url_ += "/" + session["value"]["sessionId"].string();
}

Browser::~Browser() {
  httpRequest("DELETE", url_);
}

void Browser::open(const std::string& url) {
  post("/url", oneField("url", url));
}

void Browser::setWidth(int pixels) {
  post("/goog/cdp/execute", fmt::format(R"({{"cmd": "Emulation.setDeviceMetricsOverride", "params":
           {{"width": {}, "height": 800, "deviceScaleFactor": 1, "mobile": false}}}})",
                                        pixels));
}

void Browser::setDark(bool dark) {
  post("/goog/cdp/execute", fmt::format(R"({{"cmd": "Emulation.setEmulatedMedia", "params":
           {{"features": [{{"name": "prefers-color-scheme", "value": "{}"}}]}}}})",
                                        dark ? "dark" : "light"));
}

std::string Browser::url() {
  return json::Document(httpGet(url_ + "/url").body)["value"].string();
}

std::string Browser::openTab(const std::string& url) {
  std::string left = json::Document(httpGet(url_ + "/window").body)["value"].string();
  turnTo(post("/window/new", oneField("type", "tab"))["value"]["handle"].string());
  open(url);
  return left;
}

void Browser::turnTo(const std::string& tab) {
  post("/window", oneField("handle", tab));
}

void Browser::tapAt(int x, int y) {
  post("/actions", fmt::format(R"({{"actions": [{{"type": "pointer", "id": "finger",
           "parameters": {{"pointerType": "touch"}}, "actions": [
           {{"type": "pointerMove", "x": {}, "y": {}}},
           {{"type": "pointerDown", "button": 0}}, {{"type": "pointerUp", "button": 0}}]}}]}})",
                               x, y));
}

void Browser::press(const std::string& key) {
  post("/actions", fmt::format(R"({{"actions": [{{"type": "key", "id": "keyboard", "actions": [
           {{"type": "keyDown", "value": "{0}"}}, {{"type": "keyUp", "value": "{0}"}}]}}]}})",
                               key));
}

void Browser::click(const std::string& selector) {
  post(element(selector) + "/click");
}

void Browser::type(const std::string& selector, const std::string& keys) {
  post(element(selector) + "/value", oneField("text", keys));
}

std::string Browser::text(const std::string& selector) {
  return json::Document(httpGet(url_ + element(selector) + "/text").body)["value"].string();
}

void Browser::follow(const std::string& selector) {
  const std::string link = element(selector);
  evaluate("window.wasLeft = true");
  post(link + "/click");
  const bool arrived = eventually([&] {
    return evaluate("return !window.wasLeft && document.readyState == 'complete'") == "true";
  });
  if (!arrived) throw std::runtime_error(selector + " led nowhere");
}

std::vector<std::string> Browser::texts(const std::string& selector) {
  const json::Document found(
      evaluate(fmt::format("return [...document.querySelectorAll({})].map(e => e.innerText.trim())",
                           json::Writer().value(selector).str())));
  std::vector<std::string> texts;
  for (const json::View text : found.root().items()) texts.push_back(text.string());
  return texts;
}

std::string Browser::evaluate(const std::string& script) {
  json::Writer body;
  body.beginObject().field("script", script).key("args").raw("[]").endObject();
  return post("/execute/sync", body.str())["value"].dump();
}

std::vector<std::string> Browser::consoleErrors() {
  const json::Document log = post("/se/log", oneField("type", "browser"));
  std::vector<std::string> messages;
  for (const json::View entry : log["value"].items()) messages.push_back(entry["message"].string());
  return messages;
}

json::Document Browser::post(const std::string& path, const std::string& body) {
  const HttpReply reply =
      httpRequest("POST", url_ + path, {{"Content-Type", "application/json"}}, body);
  if (reply.status != 200) {
    throw std::runtime_error(fmt::format("{} {}: {}", path, body, reply.body));
  }
  return json::Document(reply.body);
}

std::string Browser::element(const std::string& selector) {
  json::Writer body;
  body.beginObject().field("using", "css selector").field("value", selector).endObject();
  return "/element/" + post("/element", body.str())["value"].members().at(0).second.string();
}

}  // namespace benchwarmer::testing
