"""Readers. They know file formats and nothing of measures."""
