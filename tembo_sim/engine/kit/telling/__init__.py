"""A SimpleGame for people to read: its names, sentences, records and pictures."""
