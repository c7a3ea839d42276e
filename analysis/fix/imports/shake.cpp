#include "analysis/fix/imports/shake.hpp"

#include "analysis/lean/source.hpp"
#include "analysis/support/text.hpp"

namespace benchwarmer::fix {

std::map<std::string, Shaken> readShake(std::string_view output) {
  const auto importsIn = [](std::string_view list) {
    list.remove_suffix(1);
    return lean::readHeader("module " + replaceAll(list, ", ", " ")).imports;
  };
  std::map<std::string, Shaken> files;
  std::string file;
  for (std::string_view line : splitLines(output)) {
    if (line.ends_with(".lean:")) {
      file = line.substr(0, line.size() - 1);
    } else if (line.ends_with(']') && consumePrefix(line, "  remove #[")) {
      files[file].removed = importsIn(line);
    } else if (line.ends_with(']') && consumePrefix(line, "  add #[")) {
      files[file].added = importsIn(line);
    }
  }
  return files;
}

}  // namespace benchwarmer::fix
