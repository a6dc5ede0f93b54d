"""Reading a stored run: its rows, summaries, filters and replays."""
