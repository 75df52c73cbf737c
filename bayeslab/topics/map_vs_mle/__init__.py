"""The page at `map_vs_mle`."""
