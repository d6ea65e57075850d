"""Corpus files. Each format's module can recognise, read and rewrite it."""
