"""A study's model judges: setting them up, their work, their record and their results."""
