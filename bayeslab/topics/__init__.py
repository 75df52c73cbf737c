"""A folder for each page, named by its address."""
