"""The menu in which a prior is stated."""
