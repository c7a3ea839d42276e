#include "analysis/report/advice_report.hpp"

#include <fmt/format.h>

#include "analysis/report/tables.hpp"
#include "analysis/report/units.hpp"

namespace benchwarmer::report {
namespace {

Text listNeeded(const PathAdvice& advice) {
  Text text;
  for (const std::string& name : advice.needed) {
    if (!text.empty()) text.emplace_back(", ");
    text.push_back(code(name));
  }
  const auto unnamed = advice.neededCount - std::ssize(advice.needed);
  if (unnamed > 0) text.emplace_back(fmt::format(" and {} more", unnamed));
  return text;
}

Text describeAdvice(const PathAdvice& advice) {
  if (advice.kind == PathAdvice::Kind::narrow) {
    Text text{"In ", code(advice.importer), advice.needed.empty() ? ", drop" : ", replace",
              " the import of ", code(advice.module)};
    if (!advice.needed.empty()) text.emplace_back(" with ");
    append(text, listNeeded(advice));
    append(text, {". ", code("benchwarmer fix " + advice.importer), " tries that."});
    return text;
  }
  if (advice.needed.empty()) {
    return {code(advice.importer), " uses nothing of ", code(advice.module),
            ". Move the import to the modules downstream that do."};
  }
  Text text{"Split ", code(advice.module), ". Of its declarations, ", code(advice.importer),
            " uses only "};
  append(text, listNeeded(advice));
  text.emplace_back(fmt::format(
      ". Move that, with what it rests on, to a new module. It ends at line {}.", advice.line));
  return text;
}

}  // namespace

Section adviceSection(const std::vector<PathAdvice>& advice, size_t maxRows) {
  Section section{"Ways to shorten the longest path"};
  addTable(section, tableOf({{"Predicted gain", true}, {"Change"}}, advice, maxRows,
                            [](const PathAdvice& one) {
                              return Row{{formatSeconds(one.pathSeconds)}, describeAdvice(one)};
                            }));
  return section;
}

}  // namespace benchwarmer::report
