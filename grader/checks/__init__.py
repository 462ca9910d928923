"""What an author writes checks with, and how checks and their saved cases are loaded."""
