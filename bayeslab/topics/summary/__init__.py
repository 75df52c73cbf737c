"""The page at `summary`."""
