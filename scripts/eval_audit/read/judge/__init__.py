"""Readers of a judge's logs."""
