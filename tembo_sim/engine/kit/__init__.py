"""What users write games with: `SimpleGame` and its parts, and rules that explain their own failures."""
