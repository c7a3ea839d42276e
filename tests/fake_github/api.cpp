#include "tests/fake_github/api.hpp"

#include <fmt/format.h>

#include "analysis/support/error.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fake {
namespace {

constexpr std::string_view kApiPrefix = "/api/v3";
using Kind = Token::Kind;

Response errorReply(int status, const std::string& message) {
  return reply(Object{{"message", message}, {"documentation_url", "https://docs.github.com/rest"}},
               status);
}

Token checkAppJwt(const World& world, std::string_view jwt) {
  const auto text = world.appKey.verifyJwt(jwt);
  if (!text) throw Refusal(401, "Bad credentials");
  const json::Document claims(*text);
  const std::string issuer =
      claims["iss"].isString() ? claims["iss"].string() : claims["iss"].dump();
  if (issuer != world.app.clientId && issuer != std::to_string(world.app.id)) {
    throw Refusal(401, "Integration not found");
  }
  const UnixTime now = currentTime();
  const UnixTime expires = claims["exp"].integer();
  if (claims["iat"].integer() > now || expires <= now || expires > now + 600) {
    throw Refusal(401, "'Issued at' must be past, and 'Expiration time' within ten minutes");
  }
  return {Kind::app};
}

Token authenticate(const World& world, const Request& request) {
  const std::string header = lookUp(request.headers, "authorization");
  if (header.empty()) return {};
  const std::string text = header.substr(header.find(' ') + 1);
  const auto found = world.tokens.find(text);
  if (found == world.tokens.end()) return checkAppJwt(world, text);
  const Token& token = found->second;
  if (token.expires <= currentTime()) throw Refusal(401, "Bad credentials");
  if (token.kind == Kind::installation) {
    if (!world.installations.contains(token.owner)) throw Refusal(401, "Bad credentials");
    if (world.installations.at(token.owner).suspended) {
      throw Refusal(403, "This installation has been suspended");
    }
  }
  return token;
}

bool grants(const Strings& permissions, std::string_view needs) {
  const auto parts = split(needs, ':');
  const auto names = split(parts[0], '|');
  return std::any_of(names.begin(), names.end(), [&](std::string_view name) {
    const std::string level = lookUp(permissions, std::string(name));
    return level == "write" || level == parts[1];
  });
}

void authorise(const Exchange& exchange, const Route& route) {
  const Token& token = exchange.token;
  if (route.needs == "anyone") return;
  const std::map<std::string_view, Kind> kinds{
      {"app", Kind::app}, {"installation", Kind::installation}, {"user", Kind::user}};
  if (kinds.contains(route.needs)) {
    if (token.kind != kinds.at(route.needs)) throw Refusal(401, "Bad credentials");
    return;
  }
  if (token.kind == Kind::app) throw Refusal(401, "Bad credentials");
  const Repository& repository = *exchange.repository;
  const bool covered = covers(exchange.world, token, repository);
  if (!covered && repository.isPrivate) throw Refusal();
  const bool reading = route.method == "GET";
  if (reading && !repository.isPrivate && !route.pattern.starts_with("@/collaborators")) return;
  if (!covered || !grants(token.permissions, route.needs)) {
    throw Refusal(403, "Resource not accessible by integration");
  }
  if (!reading && repository.archived) {
    throw Refusal(403, "Repository was archived so is read-only.");
  }
}

bool matchPattern(std::string_view pattern, std::string_view path,
                  std::vector<std::string>& found) {
  const auto wanted = split(pattern, '/');
  const auto given = split(path, '/');
  found.clear();
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i] == "**") {
      found.push_back(i < given.size() ? percentDecode(path.substr(given[i].data() - path.data()))
                                       : "");
      return true;
    }
    if (i >= given.size() || (wanted[i] != "*" && wanted[i] != given[i])) return false;
    if (wanted[i] == "*") found.push_back(percentDecode(given[i]));
  }
  return wanted.size() == given.size();
}

// Replaces the repository at the start of `path` by `@`. True if it went by a former name.
bool findRepository(Exchange& exchange, std::string& path) {
  const auto parts = split(path, '/');
  const bool byName = parts.size() >= 4 && parts[1] == "repos";
  if (!byName && (parts.size() < 3 || parts[1] != "repositories")) return false;
  const std::string key =
      toLower(byName ? fmt::format("{}/{}", parts[2], parts[3]) : std::string(parts[2]));
  path = "@" + path.substr(parts[1].size() + key.size() + 2);
  for (auto& [id, repository] : exchange.world.repositories) {
    if (key == (byName ? toLower(repository.fullName()) : std::to_string(id))) {
      exchange.repository = &repository;
      return false;
    }
    for (const std::string& name : repository.formerNames) {
      if (toLower(name) == key) exchange.repository = &repository;
    }
  }
  if (!exchange.repository) throw Refusal();
  return true;
}

Response movedReply(const Exchange& exchange, const std::string& path) {
  const std::string& target = exchange.request.target;
  const std::string location =
      fmt::format("{}/repositories/{}{}{}", exchange.world.apiUrl(), exchange.repository->id,
                  path.substr(1), target.substr(std::min(target.find('?'), target.size())));
  Response response = errorReply(exchange.request.method == "GET" ? 301 : 307, "Moved Permanently");
  response.headers["Location"] = location;
  return response;
}

const std::vector<Route>& apiRoutes() {
  static const std::vector<Route> kRoutes = [] {
    std::vector<Route> routes;
    for (const auto& more : {appRoutes(), issueRoutes(), reviewRoutes(), actionsRoutes(),
                             historyRoutes(), codeRoutes()}) {
      routes.insert(routes.end(), more.begin(), more.end());
    }
    return routes;
  }();
  return kRoutes;
}

Response route(Exchange& exchange) {
  const Request& request = exchange.request;
  const bool isApi = exchange.path.starts_with(kApiPrefix);
  std::string path = exchange.path.substr(isApi ? kApiPrefix.size() : 0);
  if (isApi && !request.headers.contains("user-agent")) {
    throw Refusal(403, "Please make sure your request has a User-Agent header");
  }
  exchange.token = authenticate(exchange.world, request);
  if (isApi && findRepository(exchange, path)) return movedReply(exchange, path);
  const json::Document body(isApi && !request.body.empty() ? request.body : "{}");
  exchange.body = body.root();
  for (const Route& candidate : isApi ? apiRoutes() : webRoutes()) {
    if (candidate.method == request.method &&
        matchPattern(candidate.pattern, path, exchange.wildcards)) {
      authorise(exchange, candidate);
      return candidate.handle(exchange);
    }
  }
  // Not a 404, which the caller could take for an answer.
  throw Refusal(501, fmt::format("The fake GitHub has no {} {}", request.method, path));
}

Response handle(World& world, const Request& request) {
  const size_t mark = std::min(request.target.find('?'), request.target.size());
  Exchange exchange{world, request, request.target.substr(0, mark)};
  try {
    exchange.query = parseForm(request.target.substr(std::min(mark + 1, request.target.size())));
    return route(exchange);
  } catch (const Refusal& refusal) {
    return errorReply(refusal.status, refusal.what());
  } catch (const InputError& error) {
    return errorReply(422, error.what());
  } catch (const std::exception& error) {
    return errorReply(501, error.what());
  }
}

std::string tokenOwner(const World& world, const Request& request) {
  const std::string header = lookUp(request.headers, "authorization");
  const auto found = world.tokens.find(header.substr(header.find(' ') + 1));
  return found == world.tokens.end() ? "" : found->second.owner;
}

std::optional<Fault> takeFault(World& world, const Call& call) {
  for (Fault& fault : world.faults) {
    if (fault.times != 0 && (fault.method.empty() || fault.method == call.method) &&
        (fault.owner.empty() || fault.owner == call.owner) &&
        call.target.find(fault.path) != std::string::npos) {
      if (fault.times > 0) --fault.times;
      return fault;
    }
  }
  return std::nullopt;
}

}  // namespace

Response reply(const Json& body, int status) {
  return {status, body.text, {{"Content-Type", "application/json; charset=utf-8"}}};
}

std::string roleOf(const Repository& repository, const std::string& login) {
  const std::string role = lookUp(repository.roles, login);
  return !role.empty() ? role : repository.isPrivate ? "none" : "read";
}

bool covers(const World& world, const Token& token, const Repository& repository) {
  if (!token.repositories.empty() && !token.repositories.contains(repository.id)) return false;
  if (token.kind == Kind::job) return true;
  if (!world.installationOf(repository)) return false;
  if (token.kind == Kind::user) return repository.roles.contains(token.login);
  return token.kind == Kind::installation && token.owner == repository.owner;
}

int64_t Exchange::number() const {
  const auto value = parseNumber(wildcards.at(0));
  if (!value) throw Refusal();
  return static_cast<int64_t>(*value);
}

bool Exchange::accepts(std::string_view mediaType) const {
  return lookUp(request.headers, "accept").find(mediaType) != std::string::npos;
}

Response Exchange::page(size_t count, const std::function<Json(size_t)>& item,
                        const std::string& wrapper, const std::string& pageParameter) const {
  const auto numberOr = [&](const std::string& name, double fallback) {
    return static_cast<size_t>(parseNumber(parameter(name)).value_or(fallback));
  };
  const size_t size = std::min(numberOr("per_page", 30), world.maxPageSize);
  const size_t number = numberOr(pageParameter, 1);
  Array items;
  for (size_t i = (number - 1) * size; i < std::min(count, number * size); ++i) {
    items.push_back(item(i));
  }
  Response response =
      reply(wrapper.empty() ? Json(items) : Json(Object{{"total_count", count}, {wrapper, items}}));
  const auto link = [&](size_t other, const char* relation) {
    std::string url = fmt::format("{}{}?{}={}", world.url, path, pageParameter, other);
    for (const auto& [name, value] : query) {
      if (name != pageParameter) url += fmt::format("&{}={}", name, percentEncode(value));
    }
    std::string& header = response.headers["Link"];
    header += fmt::format(R"({}<{}>; rel="{}")", header.empty() ? "" : ", ", url, relation);
  };
  if (number > 1) link(number - 1, "prev");
  if (number * size < count) link(number + 1, "next");
  return response;
}

Response answer(World& world, const Request& request) {
  std::unique_lock lock(world.mutex);
  std::string_view target = request.target;
  const bool isApi = consumePrefix(target, kApiPrefix);
  Call call{request.method,
            std::string(target),
            request.body,
            tokenOwner(world, request),
            0,
            std::chrono::steady_clock::now()};
  const auto fault = takeFault(world, call);
  if (fault) world.changed.wait_for(lock, fault->delay, [&] { return world.stopping; });
  const bool fails = fault && fault->status != 200;
  Response response;
  if (!fails || fault->afterWrite) response = handle(world, request);
  if (fails) {
    response = errorReply(fault->status, fault->message);
    response.headers.insert(fault->headers.begin(), fault->headers.end());
  }
  if (isApi) {
    world.record({{"method", call.method},
                  {"target", call.target},
                  {"request", call.body},
                  {"status", response.status},
                  {"type", lookUp(response.headers, "Content-Type")},
                  {"response", response.body},
                  {"injected", fails}});
  }
  call.status = response.status;
  world.calls.push_back(std::move(call));
  world.changed.notify_all();
  return response;
}

}  // namespace benchwarmer::fake
