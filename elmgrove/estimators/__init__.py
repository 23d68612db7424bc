"""scikit-learn faces on the numerical core."""
