#include "tests/fake_github/signing.hpp"

#include <fmt/format.h>
#include <openssl/core_names.h>
#include <openssl/hmac.h>
#include <openssl/pem.h>
#include <openssl/sha.h>

#include <array>
#include <vector>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer::fake {
namespace {

using Bytes = std::vector<unsigned char>;
using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;

const unsigned char* bytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string base64Url(std::string_view bytes) {
  return replaceAll(replaceAll(replaceAll(base64(bytes), "+", "-"), "/", "_"), "=", "");
}

std::string base64Url(const Bytes& bytes) {
  return base64Url(std::string(bytes.begin(), bytes.end()));
}

std::string fromBase64Url(std::string_view text) {
  std::string padded = replaceAll(replaceAll(text, "-", "+"), "_", "/");
  padded.append((4 - text.size() % 4) % 4, '=');
  Bytes bytes(padded.size());
  EVP_DecodeBlock(bytes.data(), bytesOf(padded), static_cast<int>(padded.size()));
  bytes.resize(text.size() * 3 / 4);
  return {bytes.begin(), bytes.end()};
}

std::string newKeyPem() {
  const std::shared_ptr<EVP_PKEY> key(EVP_RSA_gen(2048), EVP_PKEY_free);
  const Bio out(BIO_new(BIO_s_mem()), BIO_free);
  PEM_write_bio_PrivateKey_traditional(out.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr);
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(out.get(), &text);
  return {text, size};
}

std::string keyNumber(const EVP_PKEY* key, const char* name) {
  BIGNUM* number = nullptr;
  EVP_PKEY_get_bn_param(key, name, &number);
  Bytes bytes(BN_num_bytes(number));
  BN_bn2bin(number, bytes.data());
  BN_free(number);
  return base64Url(bytes);
}

}  // namespace

std::string base64(std::string_view bytes) {
  Bytes text(bytes.size() * 4 / 3 + 5);
  text.resize(EVP_EncodeBlock(text.data(), bytesOf(bytes), static_cast<int>(bytes.size())));
  return {text.begin(), text.end()};
}

std::string hmacSha256Hex(std::string_view secret, std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  HMAC(EVP_sha256(), secret.data(), static_cast<int>(secret.size()), bytesOf(bytes), bytes.size(),
       digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string pkceChallenge(std::string_view verifier) {
  Bytes digest(SHA256_DIGEST_LENGTH);
  SHA256(bytesOf(verifier), verifier.size(), digest.data());
  return base64Url(digest);
}

SigningKey::SigningKey(std::string name) : name_(std::move(name)) {
  const fs::path kept = fs::path(BINARY_DIR).parent_path() / "fake-github-keys" / name_;
  if (fs::exists(kept)) {
    pem_ = readFile(kept);
  } else {
    pem_ = newKeyPem();
    writeFile(kept, pem_);
  }
  const Bio in(BIO_new_mem_buf(pem_.c_str(), -1), BIO_free);
  key_.reset(PEM_read_bio_PrivateKey(in.get(), nullptr, nullptr, nullptr), EVP_PKEY_free);
}

std::string SigningKey::jwks() const {
  return fmt::format(
      R"({{"keys":[{{"kty":"RSA","alg":"RS256","use":"sig","kid":"{}","n":"{}","e":"{}"}}]}})",
      name_, keyNumber(key_.get(), OSSL_PKEY_PARAM_RSA_N),
      keyNumber(key_.get(), OSSL_PKEY_PARAM_RSA_E));
}

std::string SigningKey::signature(std::string_view text) const {
  const std::shared_ptr<EVP_MD_CTX> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  size_t size = EVP_PKEY_get_size(key_.get());
  Bytes bytes(size);
  EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get());
  EVP_DigestSign(context.get(), bytes.data(), &size, bytesOf(text), text.size());
  return base64Url(bytes);
}

std::string SigningKey::signJwt(std::string_view claims) const {
  const std::string header = fmt::format(R"({{"typ":"JWT","alg":"RS256","kid":"{}"}})", name_);
  const std::string text = base64Url(header) + "." + base64Url(claims);
  return text + "." + signature(text);
}

std::optional<std::string> SigningKey::verifyJwt(std::string_view jwt) const {
  const auto parts = split(jwt, '.');
  // RS256 has no randomness, so signing again verifies.
  if (parts.size() != 3 || parts[2] != signature(jwt.substr(0, jwt.rfind('.')))) {
    return std::nullopt;
  }
  if (json::Document(fromBase64Url(parts[0]))["alg"].stringOr() != "RS256") return std::nullopt;
  return fromBase64Url(parts[1]);
}

}  // namespace benchwarmer::fake
