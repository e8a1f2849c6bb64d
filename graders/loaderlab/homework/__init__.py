"""Sets an assignment from a course's exercises, and counts results towards it."""
