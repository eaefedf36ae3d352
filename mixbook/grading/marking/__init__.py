"""The pages on which an instructor marks proofs and settles held tasks."""
