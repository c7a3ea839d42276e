# libFuzzer programs for the readers that we wrote. tests/fuzz/run.sh builds and runs them.
if(NOT BENCHWARMER_FUZZ)
  return()
endif()

file(GLOB fuzzers CONFIGURE_DEPENDS *.cpp)
add_custom_target(fuzzers)
foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE storage)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz-${name} PROPERTIES FAST_INFLATE ON)
  add_dependencies(fuzzers fuzz-${name})
endforeach()

# Only these, since instrumenting the whole server would take minutes.
target_sources(fuzz-request PRIVATE ../../bot/http/message.cpp ../../bot/http/router.cpp
                                    ../../bot/http/wire.cpp)
target_include_directories(fuzz-request PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz-request PRIVATE curl pistache)
target_link_libraries(fuzz-typed_text PRIVATE config)
