"""The African farms: build runs of numbers, and raid those of others."""
