add_executable(benchwarmer-demo main.cpp)
target_link_libraries(benchwarmer-demo PRIVATE fake_github)
add_dependencies(benchwarmer-demo benchwarmer benchwarmer-server)
