"""The views of the A/B test page."""
