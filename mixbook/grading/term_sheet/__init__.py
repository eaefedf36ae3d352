"""The term's sheet: several grading folders joined by student, and weighted."""
