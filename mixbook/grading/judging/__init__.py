"""Running a student's notebook, and reaching a verdict on each task."""
