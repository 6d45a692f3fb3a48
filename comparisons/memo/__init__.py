"""The decision memo for the partners, on the page and as a Word file."""
