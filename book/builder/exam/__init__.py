"""Makes, checks and exports the exam bank. Only the instructor's copy has this package."""
