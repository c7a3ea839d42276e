#include "bot/login/sign_in.hpp"

#include "analysis/support/text.hpp"
#include "bot/login/github_sign_in.hpp"
#include "bot/routes/links.hpp"
#include "bot/web/urls.hpp"
#include "bot/web/view/page.hpp"

namespace benchwarmer {
namespace {

class SignIn {
 public:
  explicit SignIn(const web::Site& site) : sessions(site.services), site_(site) {}

  http::Response begin(const http::IncomingRequest& request) const {
    return site_.services.access.offersGitHubSignIn()
               ? beginGitHubSignIn(site_.services, sessions, request)
               : askForToken(request);
  }

  http::Response finish(const http::IncomingRequest& request) {
    if (!site_.services.access.offersGitHubSignIn()) return http::notFound();
    const std::string path = pathAskedFor(request);
    try {
      return sessions.open(finishGitHubSignIn(site_.services, sessions, request), path);
    } catch (const http::Error& error) {
      const std::string root = site_.services.settings.rootPath();
      const web::Html body = web::fill(
          "sign_in_failed", {{"cause", error.what()},
                             {"again", root + "/-/login" + web::queryString({{"next", path}})},
                             {"back", root + path}});
      return web::respond(site_, request,
                          {.title = {"You were not signed in"},
                           .body = body,
                           .status = error.status,
                           .isOfSignIn = true});
    }
  }

  http::Response askForToken(const http::IncomingRequest& request) const {
    return tokenForm(request, sessions.returnPathOf(request), false);
  }

  http::Response takeToken(const http::IncomingRequest& request) {
    http::Fields form = http::parseForm(request.body);
    auto session = std::make_shared<Session>();
    session->token = site_.services.access.findToken(trim(form["token"]));
    if (session->token == nullptr) return tokenForm(request, localPath(form["next"]), true);
    return sessions.open(std::move(session), form["next"]);
  }

  web::Visitor visitorOf(const http::IncomingRequest& request) {
    const auto session = sessions.of(request);
    if (!session) return {};
    return {session->user ? session->user->login() : "", session->token};
  }

  Sessions sessions;

 private:
  http::Response tokenForm(const http::IncomingRequest& request, const std::string& returnPath,
                           bool refused) const {
    const web::Html body = web::fill(
        "sign_in_token",
        {{"root", site_.services.settings.rootPath()}, {"next", returnPath}, {"refused", refused}});
    return web::respond(site_, request,
                        {.title = {"Sign in with an upload token"},
                         .body = body,
                         .status = refused ? 403 : 200,
                         // The page to return to may be a link to a viewer.
                         .formTarget = std::string(kPerfettoOrigin) + " " + kFirefoxProfilerOrigin,
                         .isOfSignIn = true});
  }

  const web::Site& site_;
};

}  // namespace

void addSignIn(web::Site& site) {
  using http::IncomingRequest;
  const auto signIn = std::make_shared<SignIn>(site);
  http::Router& router = site.services.router;
  router.get("/-/login", std::bind_front(&SignIn::begin, signIn));
  router.get("/-/login/done", std::bind_front(&SignIn::finish, signIn));
  router.get("/-/login/token", std::bind_front(&SignIn::askForToken, signIn));
  router.post("/-/login/token", std::bind_front(&SignIn::takeToken, signIn));
  router.post("/-/logout",
              [signIn](const IncomingRequest& request) { return signIn->sessions.close(request); });

  site.visitor = std::bind_front(&SignIn::visitorOf, signIn);
  site.visitorsRepositories = [signIn](const IncomingRequest& request) {
    const auto session = signIn->sessions.of(request);
    return session && session->user ? session->user->repositoryNames() : std::vector<std::string>();
  };
  Access& access = site.services.access;
  access.visitorMaySee = [signIn](const IncomingRequest& request, const Repository& repository) {
    const auto session = signIn->sessions.of(request);
    if (!session) return false;
    return session->user ? session->user->maySee(repository)
                         : covers(session->token->scope, repository);
  };
  access.visitorIsUnchecked = [signIn](const IncomingRequest& request) {
    const auto session = signIn->sessions.of(request);
    return session && session->user && session->user->isUnchecked();
  };
}

}  // namespace benchwarmer
