"""One module for each question that a designer can ask: the table that answers it, and the answer in words."""
