"""A course: students hand in and get feedback, and the staff mark and release."""
