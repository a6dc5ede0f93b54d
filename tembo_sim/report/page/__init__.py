"""The HTML report of a run: its sections, findings, example games, summary table and method."""
