"""A live room on screen: the teacher's projector, and a student's phone."""
