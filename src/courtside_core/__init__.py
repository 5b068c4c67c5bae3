"""What every activity shares: poses, time, the ball kernel and the rig. No ROS, no OpenGL."""
