"""The forms and the words of the pages on judges, runs and RAG metrics."""
