"""A straight line through points, with unknown noise."""
