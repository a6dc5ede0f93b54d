"""Journeys made by machine: random ones, those one step from another, and how far apart two are."""
