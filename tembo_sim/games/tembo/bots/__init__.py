"""Tembo's built-in policies (`novice`, `skilled`, `expert`), and the networks and weights behind them."""
