"""Runs of calls to a model: what each kind does, what it will cost, and making the calls."""
