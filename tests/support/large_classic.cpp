#include "tests/support/large_classic.hpp"

#include <fmt/format.h>

#include <array>
#include <random>

#include "storage/archive/tar_reader.hpp"
#include "tests/support/server_samples.hpp"

namespace benchwarmer::testing {

std::vector<std::string> inventedProfiles() {
  const std::array terms = {"Nat.succ", "List.map",  "Finset.sum", "∀", "→",    "≤",
                            "h✝",       "(fun x =>", "α)",         "=", "i.val"};
  std::minstd_rand random(1);
  const auto term = [&] {
    std::string text;
    for (int i = 0; i < 12; ++i) text += fmt::format("{} ", terms[random() % terms.size()]);
    return text;
  };
  std::vector<std::string> profiles(8);
  for (std::string& profile : profiles) {
    for (int lemma = 0; lemma < 60; ++lemma) {
      profile += fmt::format("[Elab.async] [1.{:06}] ✅️ elaborating proof of lemma_{}\n",
                             random() % 999999, lemma);
      const std::array goals = {term(), term(), term(), term()};
      for (int node = 0; node < 90; ++node) {
        const std::string indent(2 + 2 * (node % 12), ' ');
        profile +=
            fmt::format("{0}[Elab.step] [0.{1:06}] ✅️ {2}\n{0}    {3}\n", indent,
                        random() % 999999, goals[random() % 4], node % 4 == 0 ? term() : goals[0]);
      }
    }
  }
  return profiles;
}

std::vector<std::string> profilesIn(const fs::path& archive) {
  std::vector<std::string> profiles;
  TarReader tar(archive);
  while (const auto path = tar.nextFile()) {
    if (!path->ends_with(".profile")) continue;
    profiles.emplace_back();
    for (std::string_view chunk; !(chunk = tar.nextChunk()).empty();) profiles.back() += chunk;
  }
  return profiles;
}

std::string classicArchive(const std::vector<std::string>& profiles, size_t expandedBytes) {
  const auto padded = [](const std::string& text) {
    return text + std::string(-text.size() % 512, '\0');
  };
  std::vector<std::string> members;
  members.reserve(profiles.size());
  for (const std::string& profile : profiles) members.push_back(gzipOf(padded(profile)));
  std::string archive;
  std::string log;
  for (size_t i = 0, bytes = 0; bytes < expandedBytes; ++i) {
    const size_t size = profiles[i % profiles.size()].size();
    archive += gzipOf(tarHeader(fmt::format("bench_results/profiles/Big__M{}.profile", i), size));
    archive += members[i % members.size()];
    log += fmt::format("[{0}.0] ✔ [{0}/99999] Built Big.M{0} (1.{0}s)\n", i);
    bytes += size;
  }
  return archive + gzipOf(tarHeader("bench_results/lakeprof.log", log.size()) + padded(log) +
                          std::string(1024, '\0'));
}

}  // namespace benchwarmer::testing
