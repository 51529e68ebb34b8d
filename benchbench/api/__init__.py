"""Entry points shared by Python and the command line."""
