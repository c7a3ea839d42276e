// A run's archive, its trace and its profiles, and the ways into the viewers of those.
#include <fmt/format.h>

#include <algorithm>

#include "analysis/formats/chrome_trace.hpp"
#include "analysis/support/text.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/requested_run.hpp"
#include "bot/routes/routes.hpp"
#include "bot/routes/workroom.hpp"
#include "storage/archive/artifact.hpp"
#include "storage/system/lru_cache.hpp"
#include "storage/system/turnstile.hpp"

namespace benchwarmer {
namespace {

constexpr UnixTime kVisitorPassSeconds = 600;

StoredRun runWithPassOrAccess(Services& services, const http::IncomingRequest& request,
                              Access::Purpose purpose) {
  const RunAddress address = headAddress(request);
  const auto repository = addressedRepository(services.store, request, Linked::yes);
  if (repository &&
      services.access.acceptsPass(request.parameter("pass"), *repository, address.commit)) {
    if (auto run = chooseRun(services.store, *repository, address)) return *run;
  }
  return requireRun(services, request, purpose, Linked::yes).run;
}

class ViewerFiles {
 public:
  explicit ViewerFiles(Services& services) : services_(services) {}

  http::Response trace(const http::IncomingRequest& request) {
    const StoredRun run = runWithPassOrAccess(services_, request, Access::Purpose::classicRoute);
    return cached(run, "lakeprof.trace_event", [&](const std::string& path) {
      // A timeline follows from the imports. An archive that lacks them may bring its own.
      const auto artifact = services_.store.load(run);
      const bool hasImports = std::ranges::any_of(
          artifact->run.modules, [](const Module& module) { return !module.imports.empty(); });
      auto uploaded = hasImports ? std::nullopt : readArtifactFile(soundArchive(run), path);
      return uploaded ? std::move(*uploaded) : toChromeTrace(artifact->run);
    });
  }

  http::Response profile(const http::IncomingRequest& request) {
    const StoredRun run = runWithPassOrAccess(services_, request, Access::Purpose::browse);
    const std::string& module = request.parameter("module");
    return cached(run, profilePathInArtifact(module), [&](const std::string& path) {
      const bool traced = hasProfile(services_.store.load(run)->evidence, module);
      auto found = traced ? readArtifactFile(soundArchive(run), path) : std::nullopt;
      if (!found) throw http::Error(404, "this run has no profile of " + module);
      return std::move(*found);
    });
  }

 private:
  http::Response cached(const StoredRun& run, const std::string& path,
                        const std::function<std::string(const std::string&)>& make) {
    if (const auto known = files_.find({run.id, path})) return http::jsonResponse(*known);
    const WorkTurn turn(run);
    const std::lock_guard inflating(making_);  // Even a small run can hold a large profile.
    if (const auto known = files_.find({run.id, path})) return http::jsonResponse(*known);
    std::string content = make(path);
    const size_t size = content.size();
    return http::jsonResponse(*files_.insert({run.id, path}, std::move(content), size));
  }

  Services& services_;
  Turnstile making_{2};
  LruCache<std::pair<int64_t, std::string>, std::string> files_{32 << 20};
};

http::Response downloadArtifact(Services& services, const http::IncomingRequest& request) {
  const RequestedRun found = requireRun(services, request, Access::Purpose::browse, Linked::no);
  const std::string name =
      fmt::format("{}-{}-{}.tar.gz", found.repository.name, found.run.commit, found.run.number);
  return {.contentType = "application/gzip",
          .headers = {{"Content-Disposition", fmt::format("attachment; filename=\"{}\"", name)}},
          .file = soundArchive(found.run)};
}

std::string requestedRunUrl(Services& services, const http::IncomingRequest& request) {
  const RequestedRun found = requireRun(services, request, Access::Purpose::browse, Linked::yes);
  return runUrlForViewers(services, found.repository, found.run,
                          currentTime() + kVisitorPassSeconds);
}

bool mayReadAddressed(Services& services, const http::IncomingRequest& request) {
  const auto repository = addressedRepository(services.store, request, Linked::yes);
  return services.access.ifReadable(request, repository).has_value();
}

// A visitor with no credentials is sent to sign in whether or not the repository exists.
http::Response openViewer(Services& services, const http::IncomingRequest& request) {
  const std::string path = request.target.substr(0, request.target.find('?'));
  const bool hasPass = !request.parameter("pass").empty();
  if (!hasPass && services.access.visitorMaySee && services.app.get() &&
      request.query("signed-in").empty() && !mayReadAddressed(services, request)) {
    return http::redirectTo(services.settings.rootPath() +
                            "/-/login?next=" + percentEncode(path + "?signed-in=1"));
  }
  // A pass is handed on unread: the viewer's own request is judged by it.
  const std::string runUrl =
      hasPass ? services.settings.baseUrl + path.substr(0, path.rfind("/profiler/"))
              : requestedRunUrl(services, request);
  const std::string& module = request.parameter("module");
  return http::redirectTo(module.empty() ? perfettoLink(runUrl)
                                         : firefoxProfilerLink(runUrl, module));
}

}  // namespace

void addRunFileRoutes(Services& services) {
  const std::string run = "/:owner/:name/:commit";
  const auto files = std::make_shared<ViewerFiles>(services);
  for (const std::string& prefix : {run, "/-/pass/:pass" + run}) {
    services.router.add({.method = "GET",
                         .pattern = prefix + "/trace",
                         .handler = std::bind_front(&ViewerFiles::trace, files),
                         .corsOrigin = kPerfettoOrigin});
    services.router.add({.method = "GET",
                         .pattern = prefix + "/profile/:module",
                         .handler = std::bind_front(&ViewerFiles::profile, files),
                         .corsOrigin = kFirefoxProfilerOrigin});
    services.router.get(prefix + "/profiler/:module",
                        std::bind_front(openViewer, std::ref(services)));
  }
  services.router.get(run + "/artifact", std::bind_front(downloadArtifact, std::ref(services)));
  services.router.get(run + "/perfetto", std::bind_front(openViewer, std::ref(services)));
}

}  // namespace benchwarmer
