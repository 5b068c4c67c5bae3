"""Wire protocols, with an emulator for each. No ROS."""
