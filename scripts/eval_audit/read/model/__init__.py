"""Readers of a model's results."""
