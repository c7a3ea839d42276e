#pragma once

#include <functional>
#include <optional>
#include <string>

#include "bot/http/message.hpp"
#include "bot/operations/app_slot.hpp"
#include "bot/routes/confirmations.hpp"
#include "storage/runs/records.hpp"

namespace benchwarmer {

inline constexpr const char* kAccessUnchecked =
    "GitHub did not answer, so your access to private repositories could not be checked. Try again "
    "in a moment.";

// Who may read what. Every route that tells anything of a repository asks here.
class Access {
 public:
  enum class Purpose {
    browse,
    classicRoute,  // A report or trace by full SHA, which classic showed to anyone.
  };

  Access(const ServerSettings& settings, const AppSlot& app);

  bool mayRead(const http::IncomingRequest& request, const Repository& repository,
               Purpose purpose = Purpose::browse) const;
  // The same without asking `visitorMaySee` or waiting for a confirmation, so it never blocks.
  bool mayReadUnasked(const http::IncomingRequest& request, const Repository& repository,
                      Purpose purpose) const;
  bool anyoneMayRead(const Repository& repository, Purpose purpose) const;

  // The repository, if there is one and it may be read. Where GitHub did not say what the visitor
  // may see, throws http::Error 503 instead of giving nothing, whether or not the repository
  // exists.
  std::optional<Repository> ifReadable(const http::IncomingRequest& request,
                                       std::optional<Repository> repository,
                                       Purpose purpose = Purpose::browse) const;

  bool offersGitHubSignIn() const;

  // Null if it is no upload token.
  const UploadToken* findToken(std::string_view secret) const;
  // The upload token that the request bears, or null. A cookie never bears one.
  const UploadToken* tokenOf(const http::IncomingRequest& request) const;

  // A pass stands in for credentials, for one commit's trace and profiles, until it expires.
  std::string issuePass(const Repository& repository, std::string_view commit,
                        UnixTime expiry) const;
  bool acceptsPass(std::string_view pass, const Repository& repository,
                   std::string_view commit) const;

  // Set by sign-in before serving: whether the request comes from someone who has signed in and can
  // see the repository, and whether GitHub failed to tell. Both may block.
  std::function<bool(const http::IncomingRequest&, const Repository&)> visitorMaySee;
  std::function<bool(const http::IncomingRequest&)> visitorIsUnchecked;

  // The bot adds to these.
  Confirmations confirmations;

 private:
  bool needsConfirmation(const Repository& repository) const;

  const ServerSettings& settings_;
  const AppSlot& app_;
  std::string passKey_;
};

}  // namespace benchwarmer
