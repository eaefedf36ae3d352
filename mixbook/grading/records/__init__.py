"""What a grading folder stores, and the results that follow from it."""
