"""A checked experiment: its cells, how their games are numbered and played, and its form as JSON."""
