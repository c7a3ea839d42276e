pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)

add_layer(storage archive database local_history queue runs system)
# By name, so that a program linked with -static gets the static libraries.
target_link_libraries(storage PUBLIC analysis archive SQLiteCpp sqlite3 crypto z Threads::Threads)

# ISA-L inflates much faster than zlib, but Debian has no static build of it. A program asks for it
# by setting its FAST_INFLATE property.
foreach(library isal zlib)
  add_library(inflate_${library} STATIC inflate/${library}_inflater.cpp)
  target_include_directories(inflate_${library} PRIVATE ${PROJECT_BINARY_DIR}/include/storage)
endforeach()
target_link_libraries(inflate_isal PRIVATE PkgConfig::isal)
target_link_libraries(inflate_zlib PRIVATE z)
target_link_libraries(storage
                      INTERFACE $<IF:$<BOOL:$<TARGET_PROPERTY:FAST_INFLATE>>,inflate_isal,inflate_zlib>)
