"""Records the game to a standard rosbag2."""
