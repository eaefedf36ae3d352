"""Arithmetic that is arranged for speed or for accuracy."""
