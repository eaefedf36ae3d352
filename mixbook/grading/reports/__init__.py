"""Grade sheets, files for the LMS, feedback and the class report."""
