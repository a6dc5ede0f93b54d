"""What an expansion's rules make a move worth. The networks have no features for them, so the move is played on a
sampled state and the position that follows is valued.
"""
