"""Users' own policies: plain Python, vectorised and compiled."""
