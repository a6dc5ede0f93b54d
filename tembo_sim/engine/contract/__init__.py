"""The Game and Policy contracts: what a game provides, the defaults that it inherits, and a Match that binds it."""
