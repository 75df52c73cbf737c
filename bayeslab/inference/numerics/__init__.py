"""Tails, roots, quadrature and sums, with no statistics in them."""
