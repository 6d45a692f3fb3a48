"""Writing a document: its blocks, and the Word file that is made of them."""
