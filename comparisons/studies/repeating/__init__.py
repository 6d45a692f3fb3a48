"""The next round: starting it, and measuring how each system has drifted."""
