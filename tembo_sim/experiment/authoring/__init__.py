"""Help in writing an experiment: the starter folder, the lists of names, and the JSON Schema for editors."""
