"""From bars to features, labels and windows."""
