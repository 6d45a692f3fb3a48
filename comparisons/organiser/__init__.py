"""The organiser's pages and forms."""
