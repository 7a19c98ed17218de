"""From a path to a hit: the sweep, the handlers' verdict, explosions, blasts and damage."""
