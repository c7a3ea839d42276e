#include "analysis/formats/part_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/model/bounds.hpp"
#include "analysis/support/error.hpp"
#include "analysis/support/json.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer {
namespace {

constexpr size_t kMaxNoteBytes = size_t{48} << 20;

std::vector<ArtifactFile> withNote(std::vector<ArtifactFile> files, json::Writer& note) {
  files.push_back({std::string(kPartNoteFile), note.endObject().str()});
  return files;
}

json::Document parseNote(std::string_view note) {
  bounds::checkCount(note.size(), kMaxNoteBytes, kPartNoteFile, "bytes");
  return json::Document(note);
}

// These go on to command lines, so none may pass for an option.
std::vector<std::string> readNames(json::View list) {
  bounds::checkCount(list.items().size(), bounds::kModules, kPartNoteFile, "names");
  std::vector<std::string> names;
  for (const json::View item : list.items()) {
    const std::string_view name = item.view();
    if (name.empty() || name.size() > bounds::kLabelBytes || name.starts_with('-') ||
        std::ranges::any_of(name, [](unsigned char letter) { return letter < ' '; })) {
      throw InputError(fmt::format("\"{}\" is no name of a module or target", shorten(name, 80)));
    }
    names.emplace_back(name);
  }
  return names;
}

}  // namespace

void writeProducts(json::Writer& out, const Products& products) {
  out.value(std::vector{products.interface, products.code, products.hidden, products.c});
}

Products readProducts(json::View list) {
  const std::vector<json::View> digests = list.items();
  if (digests.size() != 4) throw InputError("a module's products have four digests");
  return {digests[0].integer(), digests[1].integer(), digests[2].integer(), digests[3].integer()};
}

std::vector<ArtifactFile> toPartFiles(const Part& part) {
  json::Writer out;
  out.beginObject().field("shard", fmt::format("{}/{}", part.shard.number, part.shard.count));
  out.field("again", part.again).field("targets", part.targets).field("sources", part.sources);
  out.field("whole_run", part.wholeRun);
  out.objects("provenance", part.provenance, [&](const auto& entry) {
    out.field("module", entry.first).field("read", entry.second.read);
    writeProducts(out.key("wrote"), entry.second.wrote);
    writeProducts(out.key("offered"), entry.second.offered);
  });
  return withNote(toArtifactFiles(part.run, part.evidence, kPartFile), out);
}

std::vector<ArtifactFile> toFirstLookFiles(const FirstLook& look) {
  json::Writer out;
  out.beginObject().objects("downstream", look.downstream, [&](const Downstream& entry) {
    out.field("module", entry.module).field("uses_change", entry.usesChange);
    out.field("sampled", entry.sampled);
  });
  return withNote(toArtifactFiles(look.run, {}, kFirstLookFile), out);
}

Part partFrom(Artifact modules, std::string_view note) {
  const json::Document document = parseNote(note);
  Part part{std::move(modules),
            parseShard(document["shard"].view()),
            readNames(document["again"]),
            readNames(document["targets"]),
            shorten(document["sources"].view(), bounds::kLabelBytes),
            readNames(document["whole_run"])};
  std::ranges::sort(part.again);
  for (const json::View entry : document["provenance"].items()) {
    if (findModule(part.run, entry["module"].view()) == nullptr) continue;
    part.provenance[entry["module"].string()] = {
        entry["read"].integer(), readProducts(entry["wrote"]), readProducts(entry["offered"])};
  }
  if (part.provenance.size() != part.run.modules.size()) {
    throw InputError("the part does not say what each of its modules read");
  }
  return part;
}

FirstLook firstLookFrom(Run modules, std::string_view note) {
  const json::Document document = parseNote(note);
  FirstLook look{std::move(modules)};
  std::set<std::string_view> seen;
  for (const json::View entry : document["downstream"].items()) {
    const std::string_view name = entry["module"].view();
    if (findModule(look.run, name) == nullptr || !seen.insert(name).second) continue;
    look.downstream.push_back(
        {std::string(name), entry["uses_change"].boolean(), entry["sampled"].boolean()});
  }
  return look;
}

Shard parseShard(std::string_view text) {
  const std::vector<std::string_view> halves = split(text, '/');
  const auto numberAt = [&](size_t index) {
    const double number = halves.size() == 2 ? parseNumber(trim(halves[index])).value_or(0) : 0;
    return number == std::floor(number) && number >= 1 && number <= kMostShards
               ? static_cast<int>(number)
               : 0;
  };
  const Shard shard{numberAt(0), numberAt(1)};
  if (shard.number > 0 && shard.number <= shard.count) return shard;
  throw InputError(fmt::format(
      "a shard is written K/N, with K from 1 to N and N at most {}, as in 2/8; \"{}\" is not",
      kMostShards, shorten(text, 40)));
}

}  // namespace benchwarmer
