"""What outsiders read: a protocol, and a report written from a bundle alone."""
