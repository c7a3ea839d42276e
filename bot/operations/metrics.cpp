#include "bot/operations/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <mutex>

namespace benchwarmer {
namespace {

prometheus::Registry& metricRegistry() {
  static prometheus::Registry registry;
  return registry;
}

template <typename Kind>
prometheus::Family<Kind>& metricFamily(MetricName metric) {
  static std::mutex mutex;
  static std::map<std::string_view, prometheus::Family<Kind>*> families;
  const std::lock_guard lock(mutex);
  auto& family = families[metric.name];
  if (family == nullptr) {
    family = &prometheus::detail::Builder<Kind>()
                  .Name(std::string("benchwarmer_") + metric.name)
                  .Help(metric.help)
                  .Register(metricRegistry());
  }
  return *family;
}

}  // namespace

void countEvent(MetricName counter, const MetricLabels& labels) {
  metricFamily<prometheus::Counter>(counter).Add(labels).Increment();
}

void setGauge(MetricName gauge, double value, const MetricLabels& labels) {
  metricFamily<prometheus::Gauge>(gauge).Add(labels).Set(value);
}

void observeSeconds(MetricName histogram, double seconds, const MetricLabels& labels) {
  static const std::vector<double> kBuckets = {0.001, 0.01, 0.05, 0.1, 0.5, 2, 10, 60};
  metricFamily<prometheus::Histogram>(histogram).Add(labels, kBuckets).Observe(seconds);
}

std::string renderMetrics() {
  return prometheus::TextSerializer().Serialize(metricRegistry().Collect());
}

}  // namespace benchwarmer
