add_layer(runner .)
target_link_libraries(runner PUBLIC analysis config storage Threads::Threads)

add_executable(benchwarmer main.cpp)
target_link_libraries(benchwarmer PRIVATE runner)
# One file that runs on any Linux. Sanitizers need this off.
option(BENCHWARMER_STATIC "Link the benchwarmer command statically" ON)
if(BENCHWARMER_STATIC)
  # Dropping unused sections frees libarchive of the formats that need further libraries.
  target_link_options(benchwarmer PRIVATE -static -Wl,--gc-sections)
  # SQLite and OpenSSL refer to these in parts that we never use. They cannot work in a static program.
  foreach(function dlopen getaddrinfo gethostbyname)
    target_link_options(benchwarmer PRIVATE -Wl,--wrap=${function},--defsym=__wrap_${function}=abort)
  endforeach()
endif()
