"""Games played by hand, and the stored games that one can start from."""
