"""Making and playing lessons."""
