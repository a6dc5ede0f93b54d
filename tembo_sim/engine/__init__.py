"""What every game shares: the Game and Policy contracts, random streams and the compile cache."""
