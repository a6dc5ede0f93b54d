"""Many games that advance together, and their legal moves as arrays and objects. Batch and Python policies use it."""
