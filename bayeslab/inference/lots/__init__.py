"""One lot, and a history of lots."""
