"""The forms, words and plots of the pages about rubrics and scores."""
