"""Where the quotations in an answer stand in the documents, if they do."""
