"""Decides whether the words that a document shares with an item are that item, or only its wording."""
