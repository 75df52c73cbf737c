"""Draws from a posterior, beside the exact answer."""
