# How the ball flies and bounces. docs/physics.md has the equations, the sources and the errors.
# A rig can change any value, or add a rubber, under activities.table_tennis.coefficients.
ball:
  radius_m: 0.02
  mass_kg: 0.00272
  inertia: 0.667
  aerodynamics:
    speeds_m_s: [2.5, 5.0, 7.5, 10.5, 13.5, 17.5]
    spin_ratios: [0.0, 0.2, 0.35, 0.5, 0.65, 0.8, 0.95, 1.1, 1.4, 2.0]
    drag:
      - [0.55, 0.542, 0.541, 0.548, 0.571, 0.601, 0.623, 0.628, 0.606, 0.597]
      - [0.52, 0.468, 0.47, 0.503, 0.534, 0.54, 0.525, 0.513, 0.55, 0.553]
      - [0.49, 0.481, 0.49, 0.538, 0.563, 0.545, 0.501, 0.478, 0.566, 0.574]
      - [0.478, 0.507, 0.511, 0.536, 0.535, 0.481, 0.437, 0.464, 0.57, 0.579]
      - [0.47, 0.502, 0.499, 0.507, 0.483, 0.419, 0.389, 0.443, 0.536, 0.543]
      - [0.47, 0.492, 0.485, 0.496, 0.418, 0.359, 0.378, 0.428, 0.483, 0.487]
    lift:
      - [0.0, 0.11, 0.179, 0.222, 0.253, 0.251, 0.237, 0.242, 0.302, 0.344]
      - [0.0, 0.191, 0.287, 0.334, 0.34, 0.294, 0.278, 0.285, 0.332, 0.396]
      - [0.0, 0.157, 0.23, 0.271, 0.289, 0.258, 0.207, 0.253, 0.397, 0.461]
      - [0.0, 0.168, 0.234, 0.25, 0.25, 0.204, 0.228, 0.286, 0.414, 0.429]
      - [0.0, 0.18, 0.244, 0.242, 0.229, 0.173, 0.272, 0.321, 0.37, 0.377]
      - [0.0, 0.163, 0.216, 0.205, 0.183, 0.154, 0.21, 0.255, 0.331, 0.335]
    spin_decay_per_m: 0.02
table: {restitution: 0.983, restitution_slope: 0.01, friction: 0.222, friction_slope: 0.0037}
net: {restitution: 0.15, friction: 0.6, twist_kept: 0.3}
post: {restitution: 0.7, friction: 0.25}
floor: {restitution: 0.8, restitution_slope: 0.01, friction: 0.4, twist_kept: 0.8, rolling_friction: 0.03}
rim: {restitution: 0.7, friction: 0.3}
rubbers:
  inverted: {restitution: 0.939, restitution_slope: 0.0223, friction: 1.5, grip: 0.864, grip_slope: 0.00444, twist_kept: 0.939}
  pips: {restitution: 0.85, restitution_slope: 0.018, friction: 0.6, grip: 0.35, grip_slope: 0.01, twist_kept: 0.9}
  anti_spin: {restitution: 0.6, restitution_slope: 0.01, friction: 0.15, twist_kept: 0.95}
