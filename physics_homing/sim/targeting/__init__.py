"""How each missile picks its target, keeps or loses it, and is lured by decoys."""
