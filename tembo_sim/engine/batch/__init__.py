"""Many games in step, and their legal moves as arrays and objects: what Batch and Python policies stand on."""
