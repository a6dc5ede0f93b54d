"""The treasure hunt: a race along the deck, with no decisions."""
