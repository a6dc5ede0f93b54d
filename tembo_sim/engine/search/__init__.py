"""The search policy that plays every game."""
