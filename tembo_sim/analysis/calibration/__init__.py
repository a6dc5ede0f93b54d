"""Fit a policy's dials to real games.

`dials` says which are turned and what is believed of them beforehand. `evidence` draws statistics from the games'
results, and `moves` weighs recorded moves. `fitting` plays the trial games and finds the tables, and `checks` sets the
best one beside the log. `finding` puts that in words.
"""
