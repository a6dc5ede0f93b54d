"""Playing an experiment: sharing its games among threads, processes or a cluster, and showing progress."""
