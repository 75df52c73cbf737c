"""Live rooms: where a class's answers are kept, and what each activity makes of them."""
