"""The page of lessons: choosing, editing and playing."""
