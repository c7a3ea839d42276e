#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct evp_pkey_st;

namespace benchwarmer::fake {

std::string base64(std::string_view bytes);
std::string hmacSha256Hex(std::string_view secret, std::string_view bytes);
std::string pkceChallenge(std::string_view verifier);

// An RSA key. Making one is slow, so it is kept in the build folder under its name.
class SigningKey {
 public:
  explicit SigningKey(std::string name);

  const std::string& pem() const { return pem_; }  // PKCS#1, as GitHub hands them out.
  std::string jwks() const;
  std::string signJwt(std::string_view claims) const;
  // The claims, if this key signed them with RS256.
  std::optional<std::string> verifyJwt(std::string_view jwt) const;

 private:
  std::string signature(std::string_view text) const;

  std::string name_;
  std::string pem_;
  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace benchwarmer::fake
