"""The search for edited, renumbered and reworded copies."""
