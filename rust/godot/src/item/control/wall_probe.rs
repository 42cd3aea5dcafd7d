//! Finds how far an item would reach into a wall.
