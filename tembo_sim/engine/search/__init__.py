"""The compiled tree search behind `ismcts`, which plays any game through its rules alone."""
