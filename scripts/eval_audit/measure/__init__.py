"""Measures: evidence in, sections of the report out. None does I/O."""
