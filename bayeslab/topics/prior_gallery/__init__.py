"""The page at `prior_gallery`."""
