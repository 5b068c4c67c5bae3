"""VRPN over TCP: poses, buttons and a stick."""
