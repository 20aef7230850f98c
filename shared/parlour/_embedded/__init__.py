"""The embedded shell, which plays games with no servers, and its pool of workers."""
