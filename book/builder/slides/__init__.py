"""Makes a deck of slides from each lesson. Only the instructor's copy has this package."""
