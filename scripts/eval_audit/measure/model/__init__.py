"""Did the model memorise the benchmark?"""
