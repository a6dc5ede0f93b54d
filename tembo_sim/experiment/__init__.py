"""Read and check an experiment file, plan it, run it, store and resume it."""
