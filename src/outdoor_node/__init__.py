"""outdoor_node: weather, satellite fixes, foot plates and skeletons, as commands to physics."""
