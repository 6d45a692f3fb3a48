"""Reads citations into keys, so that two spellings of one authority compare equal."""
