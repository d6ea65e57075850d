"""Did the benchmark leak into the training text?"""
