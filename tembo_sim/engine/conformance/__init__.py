"""Checks that a game keeps the Game contract. The tests run them on the built-in games, and users on their own."""
