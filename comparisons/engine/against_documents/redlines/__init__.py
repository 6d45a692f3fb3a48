"""What an answer changed in a document, however the answer showed it."""
