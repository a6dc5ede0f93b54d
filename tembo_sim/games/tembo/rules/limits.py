"""The capacities that Tembo's records are sized for. Components are checked against them before any kernel runs."""

PUBLISHED_PLAYERS = 4
MAX_PLAYERS = 5
MAX_ELEPHANTS = 40  # of one player
MAX_HAND = 6
MAX_BOARDS = 8  # in the box, and so on a map
MAX_MAP_SIDE = 12  # areas
MAX_SAVANNA_CARDS = 128
MAX_SPECIAL_CARDS = 32  # Matriarch and Lion cards together
MAX_EVENTS = 32

# What an expansion may add
MAX_RULES = 64  # in one game
MAX_ABILITIES = 32  # those of the rules that need a decision
MAX_ABILITY_MOVES = 2048
MAX_PARTS = 8  # one rule's effects, its comparisons, and its prices
MAX_COUNT = 99  # a counter, or an amount
MAX_TOKENS = 9999
MAX_TERRAINS = 6
MAX_SYMBOLS = 8
MAX_BONUSES = 4
MAX_NEW_CARD_KINDS = 8
MAX_NEW_CARDS = 32  # of all those kinds
MAX_PREDATORS = 5  # with the two lions
MAX_PIECES = 4
MAX_COUNTERS = 8
