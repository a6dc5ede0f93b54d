"""The designer's questions, answered as tables."""
