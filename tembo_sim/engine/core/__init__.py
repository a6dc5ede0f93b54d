"""The parts that games are built from: compiled rules, random numbers, settings, columns, the game loop, and the
reading of typed names and numbers.
"""
