#pragma once

#include <string>
#include <vector>

#include "analysis/report/document.hpp"
#include "bot/web/site.hpp"
#include "bot/web/view/html.hpp"

namespace benchwarmer::web {

struct Link {
  std::string text;
  std::string url;
  bool current = false;
};

// Those without a URL are left out.
std::vector<Slots> linkSlots(const std::vector<Link>& links);

struct Page {
  report::Text title;
  report::Text subtitle;
  std::vector<Link> trail;  // The way here from the home page.
  std::vector<Link> actions;
  std::vector<Link> tabs;
  Html body;
  int status = 200;
  std::string formTarget;   // Another site that a form on the page may post to.
  bool isOfSignIn = false;  // Then the header does not offer it too.
};

Html card(std::string_view title, const Html& body, const Html& aside = {});

// With the policy that confines the page to this server's own styles and scripts.
http::Response respond(const Site& site, const http::IncomingRequest& request, const Page& page);

http::Response errorPage(const Site& site, const http::IncomingRequest& request, int status,
                         const std::string& cause);

void addAssetRoutes(const Site& site);

}  // namespace benchwarmer::web
