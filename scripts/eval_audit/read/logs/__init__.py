"""Readers of the logs that evaluation harnesses write. Each log has scores, and most have the items too."""
