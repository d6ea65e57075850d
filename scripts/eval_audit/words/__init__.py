"""Text as the words that are compared."""

# Lengths are in twentieths of a word, because a character of an unspaced script is less than a word.
WORD_WEIGHT = 20
# The ASCII encoder copies ASCII at full speed, and calls this error handler for the stretches between.
FOLD = "eval_audit.fold"
