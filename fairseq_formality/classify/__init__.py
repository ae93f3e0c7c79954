"""Style classifiers without torch."""
