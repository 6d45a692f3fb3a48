"""Everything that talks to a language model. Like `rating`, it cannot reach the vault."""
