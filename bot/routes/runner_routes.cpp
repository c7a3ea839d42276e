// What a workflow fetches from the server, so that none of it comes from a pull request.
#include <fmt/format.h>
#include <sys/utsname.h>

#include "bot/embedded/files.hpp"
#include "bot/routes/routes.hpp"
#include "storage/system/digest.hpp"
#include "storage/system/files.hpp"
#include "storage/system/lru_cache.hpp"

namespace benchwarmer {

namespace {

class RunnerBinary {
 public:
  RunnerBinary() {
    utsname system{};
    uname(&system);
    name_ = fmt::format("benchwarmer-linux-{}", system.machine);
  }

  http::Response serve(const http::IncomingRequest& request) {
    const std::string& wanted = request.parameter("file");
    if (wanted != name_ && wanted != name_ + ".sha256") {
      throw http::Error(404, fmt::format("this server has {}, not {}", name_, wanted));
    }
    if (!fs::exists(file_)) {
      throw http::Error(404, "the benchwarmer command is not installed beside benchwarmer-server");
    }
    if (wanted == name_) return {.contentType = "application/octet-stream", .file = file_};
    const fs::file_time_type version = fs::last_write_time(file_);
    auto digest = digests_.find(version);
    if (!digest) digest = digests_.insert(version, sha256OfFile(file_), 1);
    return http::textResponse(200, fmt::format("{}  {}\n", *digest, name_));
  }

 private:
  std::string name_;
  fs::path file_ = fs::read_symlink("/proc/self/exe").parent_path() / "benchwarmer";
  LruCache<fs::file_time_type, std::string> digests_{1};
};

http::Response listCacheDigests(Services& services, const http::IncomingRequest& request) {
  // Not by a former name, which may be another repository's by now.
  const auto repository =
      services.store.findRepository(request.parameter("owner"), request.parameter("name"));
  if (!repository || !services.access.mayRead(request, *repository)) return http::notFound();
  const auto digests = services.store.trustedCacheDigests(*repository, request.query("base"));
  return http::textResponse(200, fmt::format("{}", fmt::join(digests, ",")));
}

}  // namespace

void addRunnerRoutes(Services& services) {
  services.router.get("/-/runner/bench.sh", [](const http::IncomingRequest&) {
    return http::textResponse(200, std::string(embeddedFile("runner/bench.sh")));
  });
  services.router.get("/-/runner/:file",
                      std::bind_front(&RunnerBinary::serve, std::make_shared<RunnerBinary>()));
  services.router.get("/-/runner/:owner/:name/cache-digests",
                      std::bind_front(listCacheDigests, std::ref(services)));
}

}  // namespace benchwarmer
