"""What a round puts on record for outsiders: its protocol, and snapshots of its results."""
