"""What a study scores with no lawyer: closed questions, retrieval and mandatory sources."""
