"""The parts that games are built from: compiled rules, random numbers, settings, columns and the game loop."""
