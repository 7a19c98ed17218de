"""What each missile follows: who is hostile, picking a target, sight, and decoys."""
