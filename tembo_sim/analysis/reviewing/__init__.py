"""Which moves lost a game, and which kinds of move lose many."""
