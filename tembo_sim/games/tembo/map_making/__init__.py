"""Journeys made by machine: random ones, those one step from another, how far apart two are, and their features."""
