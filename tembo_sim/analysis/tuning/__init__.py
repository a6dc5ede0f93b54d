"""The search behind `tune`: its targets, and the race between candidate settings."""
