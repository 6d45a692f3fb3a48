"""The rater's pages. They work as plain HTML forms; scripts and the keyboard are layered on."""
