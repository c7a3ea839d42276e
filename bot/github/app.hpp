#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "bot/github/client.hpp"
#include "bot/github/crypto.hpp"

namespace benchwarmer::github {

// The App's identities. Thread-safe; it must outlive the clients that it hands out.
class App {
 public:
  // Throws InputError if the key is not one. Makes no call.
  App(std::string apiUrl, std::string appId, std::string_view privateKeyPem,
      size_t writesPerMinute = SIZE_MAX);

  Client asApp() const;

  // Its token is made on first use and kept until shortly before it expires.
  Client asInstallation(int64_t installationId);

  struct Profile {
    int64_t id = 0;
    int64_t ownerId = 0;
    std::string botLogin;  // The author of what the App posts. It changes with the App's name.
    std::string pageUrl;
  };
  // Asks GitHub the first time.
  Profile profile();
  // Nothing until GitHub has been asked.
  std::optional<Profile> knownProfile();
  // Asks GitHub now.
  Profile refreshProfile();
  // Whether that is the App's own login. Asks GitHub about any other bot's, as it may be a new
  // name.
  bool postsAs(const std::string& login);

 private:
  struct Access {
    std::shared_ptr<RateLimit> limit;
    std::mutex mutex;
    std::string token;
    UnixTime expiresAt = 0;
  };

  std::string signedJwt() const;
  void renew(int64_t installationId, Access& access) const;

  const std::string apiUrl_;
  const std::string appId_;
  const RsaKey key_;
  const size_t writesPerMinute_;
  const std::shared_ptr<RateLimit> appLimit_;
  std::mutex mutex_;
  std::map<int64_t, Access> installations_;
  std::optional<Profile> profile_;
};

}  // namespace benchwarmer::github
