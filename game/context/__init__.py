"""What the model is given to read: its parts, their layout, and the rule on editing it."""
