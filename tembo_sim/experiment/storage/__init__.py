"""The results folder: its manifest and Parquet files, and whether an experiment may add to it."""
