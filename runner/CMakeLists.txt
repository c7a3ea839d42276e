add_layer(runner .)
target_link_libraries(runner PUBLIC analysis config storage Threads::Threads)
