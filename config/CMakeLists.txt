add_layer(config .)
