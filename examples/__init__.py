"""Small programs that use Talehost over HTTP, as a game would."""
