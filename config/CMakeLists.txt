add_layer(config .)
target_link_libraries(config PUBLIC analysis)
