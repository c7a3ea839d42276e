find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests spend their time in the code that they call, so optimising them would only slow the build.
add_compile_options(-O0)

add_library(test_support STATIC)
add_sources_below(test_support support)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(test_support PUBLIC runner curl)

# Makes one program of the tests in and below the current folder. Further arguments are libraries.
function(add_test_program name)
  add_executable(${name})
  add_sources_below(${name} .)
  target_link_libraries(${name} PRIVATE test_support ${ARGN} rapidcheck GTest::gmock_main)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

file(GLOB benchmarks CONFIGURE_DEPENDS benchmarks/*.cpp)
add_custom_target(benchmarks)
foreach(source ${benchmarks})
  cmake_path(GET source STEM name)
  add_executable(bench-${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench-${name} PRIVATE fake_github)
  add_dependencies(benchmarks bench-${name})
endforeach()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
