#pragma once

#include <map>
#include <string>

// The process's Prometheus metrics. Names are given without `benchwarmer_`. Anyone may read them,
// so labels come from small fixed sets, and never name an owner, a repository or a person.
namespace benchwarmer {

struct MetricName {
  const char* name;
  const char* help;
};

using MetricLabels = std::map<std::string, std::string>;

void countEvent(MetricName counter, const MetricLabels& labels = {});
void setGauge(MetricName gauge, double value, const MetricLabels& labels = {});
void observeSeconds(MetricName histogram, double seconds, const MetricLabels& labels = {});

std::string renderMetrics();

}  // namespace benchwarmer
