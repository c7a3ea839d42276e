add_layer(analysis .)
