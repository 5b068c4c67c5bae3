"""outdoor_node: weather, satellite fixes, devices and skeletons, as commands to physics."""
