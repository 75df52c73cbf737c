"""Lessons: a row of views, each with a prompt."""
