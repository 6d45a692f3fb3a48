"""The queue, voting and the rater's pages. Nothing here can reach the vault.

Locks are always taken in one order: round, rater, comparison, seat.
"""
