"""What every game shares. Each part imports only those listed after it.

conformance   checks that a game keeps the contract
evaluator     what moves are worth, by paired rollouts
lineup        seats the policies that an experiment names
plugins       users' own games and policies
kit           turns a SimpleGame into a Game
batch         many games in step, for Batch and for Python policies
contract      what a game and a policy must provide
learning      the training loop and its optimisers, and the network of `learned`
search        the tree search and the rollouts that serve any game
core          rules by address, random numbers, settings, columns and the game loop
jit           compiling with numba, and the compile cache
svg           pictures as text
"""
