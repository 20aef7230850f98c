"""The house bots of Guillotine and Dominoes."""
