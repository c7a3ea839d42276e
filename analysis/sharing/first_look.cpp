#include "analysis/sharing/first_look.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <random>

namespace benchwarmer {
namespace {

constexpr size_t kLeastSample = 3;

double heartbeatsOf(const Module* module) {
  return module == nullptr ? 0 : module->heartbeats.value_or(0);
}

double totalHeartbeatsOf(const Run& run) {
  double total = 0;
  for (const Module& module : run.modules) total += heartbeatsOf(&module);
  return total;
}

// The users of the change, or the other modules: each is sampled, and estimated, by itself.
struct Stratum {
  struct Reading {
    double before = 0;
    double change = 0;
  };
  std::vector<Reading> sample;
  std::vector<double> unsampled;  // Their heartbeats.

  double changePerHeartbeat() const {
    double before = 0;
    double change = 0;
    for (const Reading& reading : sample) {
      before += reading.before;
      change += reading.change;
    }
    return before > 0 ? change / before : 0;
  }

  // How far the scatter of the sample lets the unsampled modules' sum lie from its estimate.
  double scatterMargin() const {
    const auto size = static_cast<double>(sample.size());
    const auto rest = static_cast<double>(unsampled.size());
    const double rate = changePerHeartbeat();
    double squares = 0;
    double sampled = 0;
    for (const Reading& reading : sample) {
      squares += std::pow(reading.change - rate * reading.before, 2);
      sampled += reading.before;
    }
    const double scale = std::max(unsampledHeartbeats() / std::max(sampled, 1.0), rest / size);
    const double variance = squares / (size - 1) * (rest + size * scale * scale);
    return boost::math::quantile(boost::math::students_t(size - 1), 0.99) * std::sqrt(variance);
  }

  // A sample shows no scatter for an effect that it missed altogether. This allows for one that
  // changes by a fifth as many modules as a sample of this size can overlook, or the dearest one by
  // half.
  double blindMargin() const {
    const double overlooked = 1 - std::pow(0.05, 1 / static_cast<double>(sample.size()));
    return std::max(0.2 * overlooked * unsampledHeartbeats(), 0.5 * std::ranges::max(unsampled));
  }

  double unsampledHeartbeats() const {
    double total = 0;
    for (const double heartbeats : unsampled) total += heartbeats;
    return total;
  }
};

}  // namespace

void chooseSample(std::vector<Downstream>& downstream, const Run& earlier, double budgetSeconds,
                  Fingerprint seed) {
  std::vector<Downstream*> order;
  order.reserve(downstream.size());
  for (Downstream& entry : downstream) order.push_back(&entry);
  std::ranges::shuffle(order, std::mt19937_64(seed));
  double spent = 0;
  const auto take = [&](bool users, double limit) {
    for (Downstream* entry : order) {
      const Module* module = findModule(earlier, entry->module);
      if (entry->usesChange != users || entry->sampled || module == nullptr) continue;
      const double seconds = module->cpuSeconds.value_or(0);
      // Skipping all that no longer fit would fill the sample with cheap modules.
      if (seconds > budgetSeconds / kLeastSample) continue;
      if (spent + seconds / 2 > limit) return;
      entry->sampled = true;
      spent += seconds;
    }
  };
  take(true, budgetSeconds / 2);
  take(false, budgetSeconds);
  take(true, budgetSeconds);
}

Estimate estimateTotal(const Run& base, const FirstLook& look) {
  Estimate estimate{totalHeartbeatsOf(base), totalHeartbeatsOf(look.run)};
  Stratum users;
  Stratum others;
  for (const Downstream& entry : look.downstream) {
    const Module* before = findModule(base, entry.module);
    const Module* after = findModule(look.run, entry.module);
    if (before == nullptr || after == nullptr || !before->heartbeats) continue;
    Stratum& stratum = entry.usesChange ? users : others;
    if (entry.sampled && after->heartbeats) {
      stratum.sample.push_back({*before->heartbeats, *after->heartbeats - *before->heartbeats});
    } else {
      stratum.unsampled.push_back(*before->heartbeats);
      estimate.head += *before->heartbeats - heartbeatsOf(after);
    }
  }
  const auto isTooSmall = [](const Stratum& stratum) {
    return !stratum.unsampled.empty() && stratum.sample.size() < kLeastSample;
  };
  // Then neither can be estimated apart. Users are the likelier to differ, so that adds scatter.
  if (isTooSmall(users) || isTooSmall(others)) {
    others.sample.insert(others.sample.end(), users.sample.begin(), users.sample.end());
    others.unsampled.insert(others.unsampled.end(), users.unsampled.begin(), users.unsampled.end());
    users = {};
  }
  if (isTooSmall(others)) return estimate;
  double margin = 0;
  for (const Stratum* stratum : {&users, &others}) {
    if (stratum->unsampled.empty()) continue;
    estimate.head += stratum->changePerHeartbeat() * stratum->unsampledHeartbeats();
    margin += stratum->scatterMargin() + stratum->blindMargin();
  }
  estimate.interval = {std::max(estimate.head - margin, 0.0), estimate.head + margin};
  return estimate;
}

}  // namespace benchwarmer
