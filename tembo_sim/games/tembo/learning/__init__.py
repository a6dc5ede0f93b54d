"""Fitting the networks of `skilled` and `expert` by self-play."""
