"""What a missile knows of the rest: who is hostile, what it can see, and what it is locked on."""
