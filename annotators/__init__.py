"""People: accounts, invitations and sign-in."""
