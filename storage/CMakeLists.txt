add_layer(storage .)
target_link_libraries(storage PUBLIC analysis)
