"""The page at `quality_control`."""
