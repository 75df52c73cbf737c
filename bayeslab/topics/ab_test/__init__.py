"""The page at `ab_test`."""
