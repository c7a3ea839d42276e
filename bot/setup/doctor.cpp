#include "bot/setup/doctor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>

#include "analysis/report/units.hpp"
#include "analysis/support/text.hpp"
#include "bot/github/transport.hpp"
#include "bot/operations/app_slot.hpp"
#include "bot/operations/damage.hpp"
#include "bot/setup/diagnosis.hpp"
#include "bot/setup/manifest.hpp"
#include "storage/database/database.hpp"
#include "storage/runs/data_directory.hpp"
#include "storage/runs/inspection.hpp"
#include "storage/system/files.hpp"

namespace benchwarmer {
namespace {

using Health = Diagnosis::Health;

Diagnosis diagnoseDisk(const ServerSettings& settings) {
  const std::string cure = "Set BENCHWARMER_DATA_DIR to a folder that this user can write to";
  std::error_code error;
  fs::path folder = fs::absolute(settings.dataDirectory);
  while (!fs::exists(folder, error)) folder = folder.parent_path();  // The server makes the rest.
  if (!fs::is_directory(folder) || access(folder.c_str(), W_OK | X_OK) != 0) {
    return {"Disk", Health::bad, "cannot write to " + folder.string(), cure + "."};
  }
  const auto free = static_cast<double>(fs::space(folder).available);
  const std::string finding =
      fmt::format("{} free in {}", report::formatBytes(free), folder.string());
  if (free >= static_cast<double>(settings.maxUploadBytes)) return {"Disk", Health::good, finding};
  return {"Disk", Health::doubtful, finding + ", which is less than the largest upload",
          "Free some space, or set BENCHWARMER_PRUNE_AFTER_DAYS or BENCHWARMER_THIN_AFTER_DAYS."};
}

std::vector<Diagnosis> diagnoseStoredData(const fs::path& data) {
  constexpr size_t kMostArchivesNamed = 20;
  std::vector<Diagnosis> found;
  for (const fs::path& file : databasesIn(data)) {
    try {
      Database(file).check();
    } catch (const DamagedDatabase& error) {
      found.push_back({"Data", Health::bad, fmt::format("a database is damaged: {}", error.what()),
                       std::string(remedyFor(file))});
    }
  }
  const ArchiveInspection archives = inspectArchives(data);
  for (size_t i = 0; i < std::min(archives.broken.size(), kMostArchivesNamed); ++i) {
    const auto& [file, cause] = archives.broken[i];
    found.push_back({"Data", Health::bad, fmt::format("{}: {}", file.string(), cause)});
  }
  if (!archives.broken.empty()) {
    found.push_back(
        {"Data", Health::bad,
         fmt::format("{} of {} runs are damaged", archives.broken.size(), archives.runs),
         kBrokenArchiveRemedy});
  }
  if (found.empty()) {
    found.push_back(
        {"Data", Health::good, fmt::format("no damage; runs stored: {}", archives.runs)});
  }
  return found;
}

Diagnosis diagnoseBaseUrl(const std::string& url, bool hasApp) {
  if (url.empty()) {
    return {"Base URL", hasApp ? Health::bad : Health::doubtful, "it is not set",
            "Set BENCHWARMER_BASE_URL to the server's public address. Workflows upload to it, and "
            "reports link to it."};
  }
  const std::string cure = "Start the server, and point BENCHWARMER_BASE_URL or the proxy at it.";
  try {
    const github::HttpResponse reply = github::exchange({.url = url + "/health"});
    if (reply.status == 503 && reply.body.find(" is damaged") != std::string::npos) {
      return {"Base URL", Health::bad, url + "/health reports damage", shorten(reply.body, 1000)};
    }
    if (reply.status != 200 || trim(reply.body) != "ok") {
      return {"Base URL", Health::bad,
              fmt::format("{}/health answers {}, and not with ok", url, reply.status), cure};
    }
  } catch (const github::Error& error) {
    return {"Base URL", Health::bad, fmt::format("{} does not answer: {}", url, error.what()),
            cure};
  }
  if (!couldBePublicUrl(url) || !url.starts_with("https://")) {
    return {"Base URL", Health::doubtful, url + " answers, but is not a public HTTPS address",
            "Put the server behind a proxy with TLS, and set BENCHWARMER_BASE_URL to its address."};
  }
  return {"Base URL", Health::good, url + " answers"};
}

}  // namespace

int runDoctor(const ServerSettings& settings) {
  const auto app = AppSlot(settings).get();
  std::vector<Diagnosis> found = {diagnoseDisk(settings)};
  if (found[0].health != Health::bad) {
    std::ranges::move(diagnoseStoredData(settings.dataDirectory), std::back_inserter(found));
  }
  found.push_back(diagnoseBaseUrl(settings.baseUrl, !!app));
  if (app) {
    for (Diagnosis& diagnosis : diagnoseApp(settings, *app)) found.push_back(std::move(diagnosis));
  } else {
    found.push_back({"App", Health::doubtful, "there is none, so the bot is off",
                     "Start the server, and open the /-/setup link in its log."});
  }
  bool failed = false;
  for (const Diagnosis& diagnosis : found) {
    const bool bad = diagnosis.health == Health::bad;
    const char* mark = bad ? "FAIL" : diagnosis.health == Health::good ? "ok" : "warn";
    fmt::print("{:<5} {}: {}\n", mark, diagnosis.subject, diagnosis.finding);
    if (!diagnosis.cure.empty()) fmt::print("      {}\n", diagnosis.cure);
    failed = failed || bad;
  }
  return failed ? 1 : 0;
}

}  // namespace benchwarmer
