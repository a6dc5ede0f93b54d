"""Tembo's built-in policies.

terrain, survey    walking costs and all else that a decision's moves share
facts, describe    named numbers about each move; `prospects` and `threats` supply some of them
inputs, network    the position as numbers, and the network that scores moves and values positions
novice, skilled, expert
"""
