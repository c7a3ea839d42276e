pkg_check_modules(server_libraries REQUIRED IMPORTED_TARGET libcmark-gfm libcurl libpistache prometheus-cpp-core)

add_layer(bot .)
target_link_libraries(bot PUBLIC analysis config storage PkgConfig::server_libraries)

file(GLOB web_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} web/assets/* web/templates/*)
embed_files(bot embeddedFile ${web_files} bot/web/openapi.json config/app-manifest.json
            runner/bench.sh workflows/benchwarmer.yml)

add_executable(benchwarmer-server main.cpp)
target_link_libraries(benchwarmer-server PRIVATE bot)
set_target_properties(benchwarmer-server PROPERTIES FAST_INFLATE ON)
