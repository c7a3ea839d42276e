// What runs cost the server in disk and memory, on invented runs of Mathlib's shape.
// Usage: bench-growth [MODULES]
#include <fmt/format.h>

#include <cstdio>
#include <string>

#include "analysis/graph/totals.hpp"
#include "storage/runs/data_directory.hpp"
#include "tests/support/server_process.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {
namespace {

constexpr int kPushes = 3;

void row(std::string_view work, std::string_view figure, std::string_view goal = "") {
  fmt::print("| {} | {} | {} |\n", work, figure, goal);
  std::fflush(stdout);
}

std::string megabytes(double bytes) {
  return fmt::format("{:.2f} MB", bytes / 1e6);
}

struct UploadCost {
  int status = 0;
  double archiveBytes = 0;
  double indexBytes = 0;  // What it added.
  int peakMegabytes = 0;
};

// The server stops after each upload, which moves its journal into the index's file.
UploadCost costOfUpload(ServerProcess& server, int commit, const std::string& archive) {
  const auto stopAndWeigh = [&] {
    server.stop();
    return static_cast<double>(fs::file_size(indexFile(server.dataDirectory())));
  };
  server.start();
  const double before = stopAndWeigh();
  server.start();
  const int status = server.upload("/org/repo/" + shaOf(commit), archive).status;
  const int peak = server.peakMegabytes();
  return {status, static_cast<double>(archive.size()), stopAndWeigh() - before, peak};
}

void measurePushes(int modules) {
  ServerProcess server;
  const auto store = [&](int commit, const Run& run) {
    const UploadCost cost = costOfUpload(server, commit, archiveOf(run));
    if (cost.status != 200) throw std::runtime_error("an upload failed:\n" + server.log());
    return cost;
  };
  Run run = mathlibLikeRun(modules);
  const UploadCost first = store(0, run);
  row(fmt::format("The first run, of {} modules and {} declarations", modules,
                  totalsOf(run).declarations),
      fmt::format("{} of index, {} of archive; {} MB of memory", megabytes(first.indexBytes),
                  megabytes(first.archiveBytes), first.peakMegabytes));
  UploadCost sum;
  for (int push = 1; push <= kPushes; ++push) {
    run = withHalfRebuilt(run, push);
    const UploadCost cost = store(push, run);
    sum.indexBytes += cost.indexBytes;
    sum.archiveBytes += cost.archiveBytes;
  }
  row("Each later run, with half of the modules rebuilt and differing by 0.01%",
      fmt::format("{} of index, {} of archive", megabytes(sum.indexBytes / kPushes),
                  megabytes(sum.archiveBytes / kPushes)),
      "3 MB of index");
}

// One gzip member a line, so that the whole is never in this program's memory.
std::string archiveOfBareDeclarations(int modules) {
  std::string declarations = R"({"name":"0"})";
  for (int i = 1; i < 50'000; ++i) declarations += fmt::format(R"(,{{"name":"{}"}})", i);
  const std::string header = R"({"schema":"benchwarmer.run/v1"})"
                             "\n";
  const std::string rest = R"(","declarations":[)" + declarations + "]}\n";
  const std::string packedRest = gzipOf(rest);
  std::string body = gzipOf(header);
  size_t size = header.size();
  for (int i = 0; i < modules; ++i) {
    const std::string start = fmt::format(R"({{"name":"M{})", i);
    body += gzipOf(start) + packedRest;
    size += start.size() + rest.size();
  }
  return gzipOf(tarHeader("benchwarmer/run.jsonl", size)) + body +
         gzipOf(std::string(1536 - size % 512, '\0'));
}

void measureBareDeclarations() {
  ServerProcess server;
  const UploadCost cost = costOfUpload(server, 1, archiveOfBareDeclarations(500));
  row(fmt::format("An upload of {} that lists 25 million bare declarations",
                  megabytes(cost.archiveBytes)),
      fmt::format("answered {}; {} MB of memory", cost.status, cost.peakMegabytes), "413; 1 GB");
}

}  // namespace
}  // namespace benchwarmer::testing

int main(int argc, char** argv) {
  using namespace benchwarmer::testing;
  try {
    fmt::print("| Work | Figure | Goal |\n|---|---|---|\n");
    measurePushes(argc > 1 ? std::stoi(argv[1]) : 8000);
    measureBareDeclarations();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench-growth: %s\n", error.what());
    return 1;
  }
}
