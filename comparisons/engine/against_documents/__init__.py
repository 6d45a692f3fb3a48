"""An answer held against the documents of its task: what it changes, and what it quotes."""
