"""The capacities that Tembo's records are sized for. Components are checked against them before any kernel runs."""

MAX_PLAYERS = 4
MAX_HAND = 6
MAX_BOARDS = 8  # in the box, and so on a map
MAX_MAP_SIDE = 12  # areas
MAX_SAVANNA_CARDS = 128
MAX_SPECIAL_CARDS = 32  # Matriarch and Lion cards together
MAX_EVENTS = 32
MAX_HOUSE_RULES = 16
