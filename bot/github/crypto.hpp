#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_pkey_st;

namespace benchwarmer::github {

std::string encodeBase64Url(std::string_view bytes);

// Takes either alphabet, with or without padding and line breaks. Throws InputError.
std::string decodeBase64(std::string_view text);

// Checks the value of `X-Hub-Signature-256`, in constant time.
bool isSignedWebhook(std::string_view secret, std::string_view body, std::string_view signature);

// Signs and verifies with RS256. Both ways to make one throw InputError.
class RsaKey {
 public:
  static RsaKey fromPrivatePem(std::string_view pem);
  static RsaKey fromPublicNumbers(std::string_view modulus, std::string_view exponent);

  std::string sign(std::string_view message) const;
  bool verifies(std::string_view message, std::string_view signature) const;

 private:
  explicit RsaKey(evp_pkey_st* key);

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace benchwarmer::github
