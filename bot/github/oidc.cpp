#include "bot/github/oidc.hpp"

#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "bot/github/transport.hpp"

namespace benchwarmer::github {
namespace {

constexpr UnixTime kClockSkewSeconds = 60;
constexpr UnixTime kKeyLifetimeSeconds = 3600;
// Made-up key names must not turn into a stream of calls to the issuer.
constexpr UnixTime kKeyFetchGapSeconds = 2;

int64_t idClaim(json::View claim) {
  return static_cast<int64_t>(parseNumber(claim.view()).value_or(0));
}

// The issuer is no part of the REST API, and need not know its media type.
json::Document fetchPublished(const std::string& url) try {
  const HttpResponse response = exchange({"GET", url, {"Accept: application/json"}});
  if (response.status != 200) throw Error(url + " did not answer", response.status);
  return json::Document(response.body);
} catch (const InputError& error) {
  throw Error(error.what(), 0);
}

}  // namespace

WorkflowIdentity OidcVerifier::verify(std::string_view token, UnixTime now) {
  const std::vector<std::string_view> parts = split(token, '.');
  if (parts.size() != 3) throw InputError("it is not a JWT");
  const json::Document header(decodeBase64(parts[0]));
  const json::Document claims(decodeBase64(parts[1]));
  if (header["alg"].view() != "RS256") throw InputError("it is not signed with RS256");
  if (claims["iss"].view() != issuer_) throw InputError("its issuer is not " + issuer_);
  const RsaKey key = keyNamed(header["kid"].string(), now);
  if (!key.verifies(token.substr(0, token.rfind('.')), decodeBase64(parts[2]))) {
    throw InputError("its signature is wrong");
  }
  if (claims["exp"].integer() < now - kClockSkewSeconds) throw InputError("it has expired");
  if (claims["nbf"].integerOr(0) > now + kClockSkewSeconds) throw InputError("it is not valid yet");
  return {idClaim(claims["repository_id"]), idClaim(claims["run_id"]), claims["aud"].string()};
}

RsaKey OidcVerifier::keyNamed(const std::string& id, UnixTime now) {
  const std::lock_guard lock(mutex_);
  const bool wanted = !keys_.contains(id) || now > fetchedAt_ + kKeyLifetimeSeconds;
  if (wanted && now >= askedAt_ + kKeyFetchGapSeconds) {
    askedAt_ = now;
    try {
      keys_ = fetchKeys();
      fetchedAt_ = now;
    } catch (const Error&) {
      askedAt_ = std::max(now, currentTime());  // The keys in hand serve until the issuer is back.
    }
  }
  if (const auto key = keys_.find(id); key != keys_.end()) return key->second;
  if (fetchedAt_ < askedAt_) throw Error("the keys of " + issuer_ + " cannot be fetched", 0);
  throw InputError("its key is not one of the issuer's");
}

std::map<std::string, RsaKey> OidcVerifier::fetchKeys() const {
  const json::Document published = fetchPublished(issuer_ + "/.well-known/jwks");
  std::map<std::string, RsaKey> keys;
  for (const json::View key : published["keys"].items()) {
    if (key["kty"].view() != "RSA") continue;
    keys.emplace(key["kid"].string(), RsaKey::fromPublicNumbers(decodeBase64(key["n"].view()),
                                                                decodeBase64(key["e"].view())));
  }
  return keys;
}

}  // namespace benchwarmer::github
