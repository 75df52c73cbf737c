"""The page at `conjugate_models`."""
