"""Throwaway installations and scripted raters, all on loopback."""
