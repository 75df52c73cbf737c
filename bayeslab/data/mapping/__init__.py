"""From a table to observations: which column is what, and which rows are left out."""
