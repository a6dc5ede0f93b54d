"""`expert`'s search: it races the best-scored moves by rollouts on reshuffled decks."""
