"""Finding work that is alike, for the instructor to look at. No grade depends on it."""
