"""The study's files, the unsaved edits to them, and the live figures."""
