"""The house bots of hold'em and Omaha."""
