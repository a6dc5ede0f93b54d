"""What a game can tell the analysis beyond its rows."""


class Insight:
    """What the deal randomises, what explains a loss, and how the published game rates its own difficulty."""
