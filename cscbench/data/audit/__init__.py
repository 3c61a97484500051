"""The audit of a user's data: whatever would make a score better than new cases will find it."""
