"""The service that plays the house seats. Nothing in it is public."""
