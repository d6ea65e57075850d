"""Is the judge swayed by position or length?"""
