#include "storage/system/digest.hpp"

#include <fmt/format.h>
#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <array>
#include <fstream>
#include <memory>
#include <system_error>
#include <vector>

namespace benchwarmer {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

template <typename Bytes>
std::string toHex(const Bytes& bytes) {
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// OpenSSL refuses to hash if its settings ask for a provider that is not there.
void requireHashed(bool succeeded) {
  if (!succeeded) throw std::runtime_error("OpenSSL cannot compute SHA-256: check its openssl.cnf");
}

const unsigned char* unsignedData(std::string_view bytes) {
  return reinterpret_cast<const unsigned char*>(bytes.data());
}

}  // namespace

void ignoreOpensslSettings() {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
}

std::string sha256(std::string_view bytes) {
  Digest digest{};
  requireHashed(SHA256(unsignedData(bytes), bytes.size(), digest.data()) != nullptr);
  return toHex(digest);
}

std::string sha256OfFile(const std::filesystem::path& path) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> state(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  requireHashed(EVP_DigestInit(state.get(), EVP_sha256()) == 1);
  std::ifstream file(path, std::ios::binary);
  std::array<char, 65536> buffer;
  while (file.read(buffer.data(), buffer.size()).gcount() > 0) {
    EVP_DigestUpdate(state.get(), buffer.data(), file.gcount());
  }
  if (!file.eof()) {
    throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  }
  Digest digest{};
  EVP_DigestFinal(state.get(), digest.data(), nullptr);
  return toHex(digest);
}

std::string hmacSha256(std::string_view key, std::string_view bytes) {
  Digest digest{};
  requireHashed(HMAC(EVP_sha256(), key.empty() ? "" : key.data(), static_cast<int>(key.size()),
                     unsignedData(bytes), bytes.size(), digest.data(), nullptr) != nullptr);
  return toHex(digest);
}

std::string randomToken(size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1) {
    throw std::runtime_error("the system gives no random numbers");
  }
  return toHex(random);
}

bool secretsEqual(std::string_view left, std::string_view right) {
  return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace benchwarmer
