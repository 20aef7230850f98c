"""Browsers' sessions and sockets, and their connections to the hall."""
