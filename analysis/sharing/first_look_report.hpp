#pragma once

#include <string>

#include "analysis/model/part.hpp"
#include "analysis/report/reports.hpp"

namespace benchwarmer::report {

// False if there is nothing worth showing: a build failed, or the two cannot be compared.
bool hasFirstLook(const Run& base, const FirstLook& look);

// It gives no verdict, and says that it is provisional. Both need `hasFirstLook`.
Document describeFirstLook(const Run& base, const FirstLook& look, const Thresholds& thresholds,
                           const Options& options = {});
// `benchwarmer.first-look/v1`.
std::string firstLookToJson(const Run& base, const FirstLook& look);

}  // namespace benchwarmer::report
