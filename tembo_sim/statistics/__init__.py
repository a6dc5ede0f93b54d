"""Intervals and tests on plain numbers, with no knowledge of games or runs."""
