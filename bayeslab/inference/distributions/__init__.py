"""Beliefs and predictions: the families, and beliefs of any shape."""
