"""Users' tables and the shipped examples."""
