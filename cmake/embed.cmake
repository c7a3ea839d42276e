# The build step behind embed_files().
set(body "")
foreach(path ${FILES})
  file(READ ${path} hex HEX)
  file(SIZE ${path} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND body "  if (path == \"${path}\") return {\"${escaped}\", ${size}};\n")
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>
namespace benchwarmer {
std::string_view ${FUNCTION}(std::string_view path) {
${body}  return {};
}
}
")
