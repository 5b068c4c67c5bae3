# How the ball flies and bounces. docs/tennis.md says where the numbers come from.
# A rig can change any value under activities.tennis.coefficients.
ball:
  radius_m: 0.0335
  mass_kg: 0.0577
  inertia: 0.55
  aerodynamics:
    speeds_m_s: [20.0]
    spin_ratios: [0.0, 0.1, 0.2, 0.4, 0.6, 1.0, 2.0]
    drag: [[0.55, 0.56, 0.58, 0.62, 0.66, 0.72, 0.78]]
    lift: [[0.0, 0.083, 0.143, 0.222, 0.273, 0.333, 0.4]]
    spin_decay_per_m: 0.003
hard: {restitution: 0.825, restitution_slope: 0.007, friction: 0.65, twist_kept: 0.7, rolling_friction: 0.04}
clay: {restitution: 0.86, restitution_slope: 0.007, friction: 0.8, twist_kept: 0.6, rolling_friction: 0.08}
grass: {restitution: 0.74, restitution_slope: 0.007, friction: 0.5, twist_kept: 0.7, rolling_friction: 0.1}
net: {restitution: 0.12, friction: 0.6, twist_kept: 0.3}
post: {restitution: 0.7, friction: 0.4}
fence: {restitution: 0.2, friction: 0.6}
strings: {restitution: 0.42, friction: 0.6, grip: 0.1}
frame: {restitution: 0.3, friction: 0.4}
