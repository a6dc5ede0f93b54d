"""Try one policy against another: to check a run's bot, and to fit a user's."""
