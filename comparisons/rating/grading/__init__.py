"""Grading one answer: its seats in the queue, the form, and storing what the grader said."""
