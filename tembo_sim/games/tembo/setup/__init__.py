"""What a game is set up from: settings, components and maps, their checks, and the tables that the kernels read."""
