"""Text as the words that are compared."""
