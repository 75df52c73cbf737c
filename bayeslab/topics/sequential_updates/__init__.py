"""The page at `sequential_updates`."""
