"""Upgrade what earlier releases stored, in memory, so that all other code knows only today's format."""
