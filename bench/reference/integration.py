"""The equations of docs/physics.md over an endless table, for SciPy. Shares no code with src/."""

import numpy as np
from scipy.integrate import solve_ivp


def forces(ball, air):
    """The rate of change of (position, velocity, spin)."""
    tables, radius = ball.aerodynamics, ball.radius_m
    coefficients = np.array([tables.drag, tables.lift])
    per_m = air.density_kg_m3 * np.pi * radius**2 / (2 * ball.mass_kg)
    weight = np.array(
        [0, 0, 9.81 * (1 - air.density_kg_m3 * 4 / 3 * np.pi * radius**3 / ball.mass_kg)]
    )
    decay_per_m = tables.spin_decay_per_m * air.density_kg_m3 / 1.204

    def rates(_, state):
        flow, spin = state[3:6] - air.wind_m_s, state[6:]
        speed, rate = np.linalg.norm(flow) + 1e-12, np.linalg.norm(spin) + 1e-12
        rows, columns = (
            shares(speed, tables.speeds_m_s),
            shares(radius * rate / speed, tables.spin_ratios),
        )
        drag, lift = rows @ coefficients @ columns
        push = per_m * speed * (lift * np.cross(spin / rate, flow) - drag * flow)
        return np.concatenate([state[3:6], push - weight, -decay_per_m * speed * spin])

    return rates


def shares(value, knots):
    """Each knot's weight in a linear interpolation that is clamped at the ends."""
    places = np.arange(len(knots))
    return np.maximum(0, 1 - abs(np.interp(value, knots, places) - places))


def bounce(ball, surface):
    """The state just after meeting a level surface, from the state just before."""

    def rebound(state):
        x, y, z, vx, vy, vz, wx, wy, wz = state
        slip = np.array([vx - ball.radius_m * wy, vy + ball.radius_m * wx])
        slip_m_s = np.hypot(*slip) + 1e-12
        restitution = surface.restitution + surface.restitution_slope * vz
        restitution = min(0.97, max(surface.restitution / 2, restitution))
        sliding = (surface.friction + surface.friction_slope * slip_m_s) * (1 + restitution) * -vz
        grip = max(0, surface.grip - surface.grip_slope * slip_m_s)
        gripping = (1 + grip) * slip_m_s / (1 + 1 / ball.inertia)
        jx, jy = -min(sliding, gripping) * slip / slip_m_s
        lever = ball.inertia * ball.radius_m
        spin = wx + jy / lever, wy - jx / lever, wz * surface.twist_kept
        return np.array([x, y, z, vx + jx, vy + jy, -restitution * vz, *spin])

    return rebound


def integrate(rates, rebound, radius_m, start, seconds, tolerance=1e-10):
    """The state after that time, and the first landing as t x y if there was one."""

    def height(_, state):
        return state[2] - radius_m

    height.terminal, height.direction = True, -1
    time_s, state, landings = 0.0, np.array(start, float), []
    while True:
        arc = solve_ivp(
            rates, (time_s, seconds), state, events=height, rtol=tolerance, atol=tolerance
        )
        time_s, state = arc.t[-1], arc.y[:, -1]
        if arc.status == 0:
            return state, landings[0] if landings else np.full(3, np.nan)
        landings.append(np.array([time_s, *state[:2]]))
        state = rebound(state)
        state[2] = radius_m + 1e-12


def exact_shot(settings, start, seconds):
    ball, table = settings.coefficients.ball, settings.coefficients.table
    return integrate(forces(ball, settings.air), bounce(ball, table), ball.radius_m, start, seconds)
