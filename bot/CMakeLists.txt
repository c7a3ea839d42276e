pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET libcurl libpistache prometheus-cpp-core)

add_layer(bot .)
target_link_libraries(bot PUBLIC analysis config storage PkgConfig::server_libraries)
