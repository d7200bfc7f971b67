"""Who writes the story: a model behind an OpenAI-compatible endpoint, or a stand-in."""
