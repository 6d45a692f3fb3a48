"""The guided start of a trial, and the starter tasks."""
