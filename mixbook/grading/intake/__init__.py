"""From a download and a roster to each student's files, and the work in them."""
