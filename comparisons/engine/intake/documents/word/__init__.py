"""DOCX → text, as Word shows it."""
