"""Tembo's rules, compiled. A function that can end the game leaves `state.phase` at OVER, and its caller stops."""
