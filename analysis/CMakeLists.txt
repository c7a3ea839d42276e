add_layer(analysis .)
# By name, so that a program linked with -static gets the static library.
target_link_libraries(analysis PUBLIC cmark-gfm)
