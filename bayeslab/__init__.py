"""Bayesian updating, exact and in plain words."""
