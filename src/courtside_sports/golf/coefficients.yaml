# How the ball flies, bounces and rolls. docs/golf.md says where the numbers come from.
# A rig can change any value under activities.golf.coefficients.
ball:
  radius_m: 0.02135
  mass_kg: 0.04593
  inertia: 0.4
  aerodynamics:
    speeds_m_s: [15.0, 80.0]
    spin_ratios: [0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0]
    drag:
      - [0.0953, 0.1104, 0.1254, 0.1405, 0.1556, 0.1857, 0.2159, 0.246, 0.3063, 0.3968]
      - [0.2668, 0.2819, 0.297, 0.3121, 0.3271, 0.3573, 0.3874, 0.4176, 0.4779, 0.5683]
    lift:
      - [0.0, 0.1538, 0.1686, 0.1779, 0.1848, 0.1949, 0.2025, 0.2086, 0.218, 0.2286]
      - [0.0, 0.1538, 0.1686, 0.1779, 0.1848, 0.1949, 0.2025, 0.2086, 0.218, 0.2286]
    spin_decay_per_m: 0.0008
green: {restitution: 0.3, restitution_slope: 0.012, friction: 0.6, rolling_friction: 0.051, ploughing_per_m: 0.03, give: 2.3}
fairway: {restitution: 0.36, restitution_slope: 0.01, friction: 0.5, rolling_friction: 0.18, ploughing_per_m: 0.08, give: 1.9}
rough: {restitution: 0.2, restitution_slope: 0.008, friction: 0.7, rolling_friction: 0.45, ploughing_per_m: 0.3, give: 2.6, carries: 0.88, spins: 0.6}
sand: {restitution: 0.05, friction: 1.0, rolling_friction: 0.9, ploughing_per_m: 1.0, give: 3.0, carries: 0.72, spins: 0.7}
