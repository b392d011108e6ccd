"""Actions: how they are named, and what they take and give."""
