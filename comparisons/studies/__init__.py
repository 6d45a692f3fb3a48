"""What an organiser does. Pages and commands are thin callers of these functions."""
