"""A SimpleGame as the rules of the Game contract, compiled and in plain Python, with what each seat knows."""
