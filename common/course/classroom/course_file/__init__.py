"""The course file: reading it, applying its rules to students, and the totals for the term."""
