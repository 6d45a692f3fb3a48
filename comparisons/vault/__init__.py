"""Who wrote what. Rows here point at the blind data; nothing points back."""
