#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/support/json.hpp"
#include "runner/system/process.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer::testing {

inline constexpr const char* kTabKey = "\uE004";
inline constexpr const char* kEnterKey = "\uE007";
inline constexpr const char* kLeftKey = "\uE012";

// Headless Chromium, driven through chromedriver. It can reach loopback only. Failures throw.
class Browser {
 public:
  explicit Browser(bool runsScripts = true);
  ~Browser();

  void open(const std::string& url);
  std::string url();
  void setWidth(int pixels);
  void setDark(bool dark);

  // Opens another tab and turns to it. Gives the tab that was left, for turnTo().
  std::string openTab(const std::string& url);
  void turnTo(const std::string& tab);

  // At a point of the viewport.
  void tapAt(int x, int y);
  // Wherever the focus is.
  void press(const std::string& key);

  // Elements are given by CSS selector. These wait for one to appear.
  void click(const std::string& selector);
  void type(const std::string& selector, const std::string& keys);
  std::string text(const std::string& selector);

  // Clicks, and waits until another document has loaded.
  void follow(const std::string& selector);
  // Of all that match now, and without waiting.
  std::vector<std::string> texts(const std::string& selector);

  // Gives what the script returns, as JSON.
  std::string evaluate(const std::string& script);
  std::vector<std::string> consoleErrors();

 private:
  json::Document post(const std::string& path, const std::string& body = "{}");
  std::string element(const std::string& selector);

  TemporaryDirectory folder_;
  std::optional<Process> driver_;
  std::string url_;
};

}  // namespace benchwarmer::testing
