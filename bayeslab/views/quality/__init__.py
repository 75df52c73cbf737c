"""The views of the quality control page."""
