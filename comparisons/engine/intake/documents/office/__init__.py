"""What Word and Excel files share: their parts, and what is drawn in them."""
