"""Reading price bars as people really save them."""
