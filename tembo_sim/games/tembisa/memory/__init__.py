"""Memory: turn two cards, and keep them if they make a set."""
