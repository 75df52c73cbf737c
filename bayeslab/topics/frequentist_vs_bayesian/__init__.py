"""The page at `frequentist_vs_bayesian`."""
