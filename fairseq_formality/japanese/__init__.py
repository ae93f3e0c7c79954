"""Japanese politeness by rule: finding it, naming it and changing it."""
