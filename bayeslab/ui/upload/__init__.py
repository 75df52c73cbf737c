"""The “Your data” dialog."""
