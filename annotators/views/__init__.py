"""The pages for joining, signing in and keeping an account."""
