"""The page at `bayes_theorem`."""
