"""The confined process in which students' code runs."""
