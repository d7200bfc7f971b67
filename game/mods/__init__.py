"""What game mods add to an adventure: events, timed context, actions and actors."""
