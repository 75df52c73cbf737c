"""From bytes or pasted text to a table."""
