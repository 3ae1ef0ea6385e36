"""Who wrote a text, and how texts resemble each other in style."""
