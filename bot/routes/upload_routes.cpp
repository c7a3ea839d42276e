#include <fcntl.h>
#include <fmt/format.h>

#include <charconv>

#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"
#include "bot/operations/log.hpp"
#include "bot/operations/metrics.hpp"
#include "bot/routes/links.hpp"
#include "bot/routes/routes.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

// Reads an `X-Benchwarmer-...` header. A value that `parse` rejects is refused, not guessed at.
template <typename Value, typename Parse>
Value statedIn(const http::IncomingRequest& request, std::string_view name,
               std::string_view expected, Value fallback, const Parse& parse) {
  const std::string& text = request.header("x-benchwarmer-" + toLower(name));
  if (text.empty()) return fallback;
  if (const std::optional<Value> value = parse(text)) return *value;
  throw http::Error(400, fmt::format("X-Benchwarmer-{} must be {}, not {}", name, expected, text));
}

template <typename Value>
auto oneOf(std::map<std::string, Value> words) {
  return [words = std::move(words)](const std::string& text) {
    const auto found = words.find(toLower(text));
    return found == words.end() ? std::nullopt : std::optional(found->second);
  };
}

std::optional<int64_t> parseGithubId(const std::string& text) {
  int64_t id = 0;
  const char* end = text.data() + text.size();
  const bool whole = std::from_chars(text.data(), end, id).ptr == end;
  return whole && id > 0 && id < int64_t{1} << 53 ? std::optional(id) : std::nullopt;
}

Upload statedUpload(const http::IncomingRequest& request) {
  Upload upload{{request.parameter("owner"), request.parameter("name")},
                {toLower(request.parameter("commit"))}};
  requireRepositoryName(upload.repository.owner, upload.repository.name);
  requireCommitSha(upload.commit.sha);
  upload.trusted = statedIn(request, "Trusted", "true or false", true,
                            oneOf<bool>({{"true", true}, {"false", false}}));
  upload.repository.visibility =
      statedIn(request, "Visibility", "public or private", Visibility::unknown,
               oneOf<Visibility>({{"public", Visibility::knownPublic},
                                  {"private", Visibility::knownPrivate},
                                  {"internal", Visibility::knownPrivate}}));
  upload.repository.githubId =
      statedIn(request, "Repository-Id", "a number", int64_t{0}, parseGithubId);
  upload.commit.committedAt =
      statedIn(request, "Commit-Time", "an ISO 8601 time", UnixTime{0}, parseTimestamp);
  upload.commit.parent =
      statedIn(request, "Parent", "a full SHA", std::string(), [](const std::string& text) {
        return isCommitSha(text) ? std::optional(text) : std::nullopt;
      });
  return upload;
}

// Gives the file in which to keep it, if it is a part of a run rather than a run.
fs::path authorise(const Services& services, const http::IncomingRequest& request, Upload& upload) {
  if (const UploadToken* token = services.access.tokenOf(request)) {
    upload.scope = token->scope;
    if (covers(upload.scope, upload.repository)) return {};
    throw http::Error(403, "this token may not upload to " + upload.repository.fullName());
  }
  const auto grant = services.authoriseUpload
                         ? services.authoriseUpload(request.bearerToken(), upload.repository.owner,
                                                    upload.repository.name, upload.commit.sha)
                         : std::nullopt;
  if (!grant) throw http::Error(401, "the token is not valid");
  upload.repository = grant->repository;
  if (!grant->partFile.empty() && grant->trusted && !upload.trusted) {
    throw http::Error(400, "a part of a trusted run cannot be untrusted");
  }
  upload.trusted &= grant->trusted;
  return grant->partFile;
}

void spoolBody(const http::IncomingRequest& request, const fs::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "wbe"), std::fclose);
  const auto require = [&](bool succeeded) {
    if (!succeeded) {
      throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    }
  };
  require(file != nullptr);

  size_t unwritten = 0;
  request.streamBody([&](std::string_view bytes) {
    require(std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size());
    if ((unwritten += bytes.size()) < kBytesPerFlush) return;
    require(sync_file_range(fileno(file.get()), 0, 0,
                            SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE) == 0 ||
            errno == ENOSYS);
    unwritten = 0;
  });
  require(std::fflush(file.get()) == 0);
}

http::Response keepPart(const Services& services, const Upload& upload, const fs::path& file) {
  fs::create_directories(file.parent_path());
  syncToDisk(upload.file);
  fs::rename(upload.file, file);
  syncToDisk(file.parent_path());
  services.onPart(upload.repository.githubId, upload.commit.sha);
  json::Writer out;
  out.beginObject().field("repository", upload.repository.fullName());
  out.field("commit", upload.commit.sha).field("part", true);
  out.field("message", "The App takes it from here.");
  return http::jsonResponse(out.endObject().str());
}

// bench.sh prints it as it is, so it has no quotes and no backslashes.
std::string describeWhereRunIs(const std::string& url, const Repository& repository,
                               const StoredRun& run) {
  std::string text = fmt::format("The run is at <{}>.", url);
  if (!run.trusted) text += " It is untrusted, so it stays out of the history.";
  if (repository.visibility == Visibility::knownPublic || repository.installed) return text;
  return text +
         " Its pages are private, so sign in there with an upload token to see them. To publish "
         "them, upload a commit of the default branch with BENCH_VISIBILITY=public, which sends "
         "the header X-Benchwarmer-Visibility: public.";
}

http::Response receiveUpload(Services& services, const http::IncomingRequest& request) {
  if (request.bearerToken().empty()) {
    throw http::Error(401, "an upload needs the header Authorization: Bearer TOKEN");
  }
  Upload upload = statedUpload(request);
  const fs::path partFile = authorise(services, request, upload);
  services.store.conceal(upload);  // Before the body, which the disk may have no room for.

  const TemporaryDirectory spool(spoolDirectory(services.settings.dataDirectory));
  upload.file = spool.path() / "upload";
  spoolBody(request, upload.file);
  if (!partFile.empty()) return keepPart(services, upload, partFile);
  const auto [repository, run] = services.store.add(upload);

  logInfo("stored a run", {{"request", request.id}, {"file", run.archive.native()}});
  countEvent({"runs_stored_total", "Uploads that became runs."},
             {{"format", run.format == RunFormat::classic ? "classic" : "native"}});
  if (services.onUpload) services.onUpload({repository, run});

  json::Writer out;
  out.beginObject().field("repository", repository.fullName()).field("commit", run.commit);
  out.field("run", run.number).field("trusted", run.trusted).field("modules", run.totals.modules);
  const std::string url =
      fmt::format("{}/{}/{}", serverUrl(services, request), repository.fullName(), run.commit);
  out.field("url", url).field("public", repository.visibility == Visibility::knownPublic);
  out.field("message", describeWhereRunIs(url, repository, run));
  return http::jsonResponse(out.endObject().str());
}

}  // namespace

void addUploadRoutes(Services& services) {
  for (const char* method : {"POST", "PUT"}) {  // `curl -T` sends PUT.
    services.router.add({.method = method,
                         .pattern = "/:owner/:name/:commit",
                         .handler = std::bind_front(receiveUpload, std::ref(services)),
                         .maxBodyBytes = services.settings.maxUploadBytes,
                         .streamsBody = true});
  }
}

}  // namespace benchwarmer
