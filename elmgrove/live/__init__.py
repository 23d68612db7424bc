"""A saved model, and signals for new bars."""
