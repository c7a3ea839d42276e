find_package(OpenSSL REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(fake_github STATIC)
add_sources_below(fake_github .)
target_link_libraries(fake_github PUBLIC test_support PRIVATE OpenSSL::Crypto yaml-cpp)
