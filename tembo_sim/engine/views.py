"""What users' policies are shown of a game."""


class Views:
    """Readable views, move objects and move features."""
