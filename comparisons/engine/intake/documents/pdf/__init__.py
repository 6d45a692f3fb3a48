"""PDF → text. A PDF has only letters at places, so the structure is read off the layout."""
