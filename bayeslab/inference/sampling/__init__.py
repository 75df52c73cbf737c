"""Sampling, to show how it works. No answer on any other page rests on it."""
