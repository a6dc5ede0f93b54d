"""The search behind `design`: new maps that meet a target, or the fewest changes to one."""
