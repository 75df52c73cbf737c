"""The page at `practice`."""
