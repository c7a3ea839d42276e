#pragma once

#include <map>
#include <mutex>
#include <string>

#include "analysis/support/time.hpp"
#include "bot/github/crypto.hpp"

namespace benchwarmer::github {

// The workflow run that an Actions OIDC token was given to.
struct WorkflowIdentity {
  int64_t repositoryId = 0;
  int64_t runId = 0;
  std::string audience;
};

// Thread-safe.
class OidcVerifier {
 public:
  explicit OidcVerifier(std::string issuer) : issuer_(std::move(issuer)) {}

  // Checks signature, issuer and times. Throws InputError, naming the fault, for a bad token, and
  // Error if the issuer's keys cannot be had. Fetches them only for a key that it does not know.
  WorkflowIdentity verify(std::string_view token, UnixTime now = currentTime());

 private:
  RsaKey keyNamed(const std::string& id, UnixTime now);
  std::map<std::string, RsaKey> fetchKeys() const;

  const std::string issuer_;
  std::mutex mutex_;
  std::map<std::string, RsaKey> keys_;
  UnixTime fetchedAt_ = 0;
  UnixTime askedAt_ = 0;
};

}  // namespace benchwarmer::github
