cmake_minimum_required(VERSION 3.25)
project(benchwarmer VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# Library headers dominate compile and lint time, so each subfolder is one translation unit.
option(CMAKE_UNITY_BUILD "Compile each subfolder as one translation unit" ON)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/targets.cmake)

add_compile_options(-Wall -Wextra -Wpedantic -Werror -Wno-missing-field-initializers)
# In a unity build GCC takes each source for a header, and then objects to its private types.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
add_compile_definitions(FMT_HEADER_ONLY BENCHWARMER_VERSION="${PROJECT_VERSION}")

add_subdirectory(analysis)
add_subdirectory(config)
add_subdirectory(storage)
add_subdirectory(runner)
add_subdirectory(bot)
include(cmake/packaging.cmake)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
