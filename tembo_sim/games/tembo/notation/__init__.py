"""Tembo's moves and games as text: for records, and as sentences for people."""
