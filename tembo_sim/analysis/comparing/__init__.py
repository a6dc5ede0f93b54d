"""Whether a variant is easier or harder than its base, and whether that holds for other players."""
