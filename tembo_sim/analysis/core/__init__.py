"""What every question shares: choosing a run's games, measuring and pooling them, playing more, and wording figures."""
