"""The lesson that a teacher is making, which every page can add to."""
