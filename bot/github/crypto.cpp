#include "bot/github/crypto.hpp"

#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>

#include <algorithm>

#include "analysis/support/error.hpp"
#include "storage/system/digest.hpp"

namespace benchwarmer::github {
namespace {

template <typename T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*release)(T*)) {
  if (object == nullptr) throw std::bad_alloc();
  return {object, release};
}

const unsigned char* bytesOf(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

unsigned char* bufferOf(std::string& text) {
  return reinterpret_cast<unsigned char*>(text.data());
}

int lengthOf(std::string_view text) {
  return static_cast<int>(text.size());
}

}  // namespace

std::string encodeBase64Url(std::string_view bytes) {
  std::string text(bytes.size() * 4 / 3 + 4, '\0');
  text.resize(EVP_EncodeBlock(bufferOf(text), bytesOf(bytes), lengthOf(bytes)));
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

std::string decodeBase64(std::string_view text) {
  std::string digits(text);
  std::erase_if(digits, [](char digit) { return digit == '\n' || digit == '='; });
  std::ranges::replace(digits, '-', '+');
  std::ranges::replace(digits, '_', '/');
  const size_t size = digits.size() * 3 / 4;
  digits.append((4 - digits.size() % 4) % 4, '=');
  std::string bytes(digits.size(), '\0');
  if (EVP_DecodeBlock(bufferOf(bytes), bytesOf(digits), lengthOf(digits)) < 0) {
    throw InputError("the text is not base64");
  }
  bytes.resize(size);
  return bytes;
}

bool isSignedWebhook(std::string_view secret, std::string_view body, std::string_view signature) {
  return !secret.empty() && secretsEqual(signature, "sha256=" + hmacSha256(secret, body));
}

RsaKey::RsaKey(EVP_PKEY* key) : key_(key, EVP_PKEY_free) {
  if (key == nullptr || EVP_PKEY_is_a(key, "RSA") != 1) {
    throw InputError("the key is not an RSA key such as the .pem file that GitHub gives an App");
  }
}

RsaKey RsaKey::fromPrivatePem(std::string_view pem) {
  if (pem.empty()) return RsaKey(nullptr);
  const auto source = owned(BIO_new_mem_buf(pem.data(), lengthOf(pem)), BIO_free_all);
  const auto noPassword = [](char*, int, int, void*) { return -1; };
  return RsaKey(PEM_read_bio_PrivateKey(source.get(), nullptr, noPassword, nullptr));
}

RsaKey RsaKey::fromPublicNumbers(std::string_view modulus, std::string_view exponent) {
  const auto n = owned(BN_bin2bn(bytesOf(modulus), lengthOf(modulus), nullptr), BN_free);
  const auto e = owned(BN_bin2bn(bytesOf(exponent), lengthOf(exponent), nullptr), BN_free);
  const auto builder = owned(OSSL_PARAM_BLD_new(), OSSL_PARAM_BLD_free);
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_N, n.get());
  OSSL_PARAM_BLD_push_BN(builder.get(), OSSL_PKEY_PARAM_RSA_E, e.get());
  const auto numbers = owned(OSSL_PARAM_BLD_to_param(builder.get()), OSSL_PARAM_free);
  const auto context = owned(EVP_PKEY_CTX_new_id(EVP_PKEY_RSA, nullptr), EVP_PKEY_CTX_free);
  EVP_PKEY* key = nullptr;
  EVP_PKEY_fromdata_init(context.get());
  EVP_PKEY_fromdata(context.get(), &key, EVP_PKEY_PUBLIC_KEY, numbers.get());
  return RsaKey(key);
}

std::string RsaKey::sign(std::string_view message) const {
  const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  std::string signature(EVP_PKEY_get_size(key_.get()), '\0');
  size_t size = signature.size();
  if (EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get()) != 1 ||
      EVP_DigestSign(context.get(), bufferOf(signature), &size, bytesOf(message), message.size()) !=
          1) {
    throw std::runtime_error("cannot sign with the App's private key");
  }
  return signature;
}

bool RsaKey::verifies(std::string_view message, std::string_view signature) const {
  const auto context = owned(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  return EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, key_.get()) == 1 &&
         EVP_DigestVerify(context.get(), bytesOf(signature), signature.size(), bytesOf(message),
                          message.size()) == 1;
}

}  // namespace benchwarmer::github
