"""Skiers on a slope. Besides a race's events there are these:

contact    also with a `missed gate`, and with a `tree`
danger     `player` will meet a tree within a second, if nothing changes
slide      `part` is the player's `speed_m_s` and `scraping_m_s`, for the sound
beat       `part` is its place in the bar
"""

from courtside_core.clock import MS
from courtside_core.names import PLAYERS
from courtside_core.state import ACT_BUTTON, TRIGGER, Event
from courtside_core.vectors import GRAVITY_M_S2, ZERO, add_scaled, clamp, norm
from courtside_sports.game import Game
from courtside_sports.outdoors.controls import pointer_on, screen_of
from courtside_sports.outdoors.course import Mark
from courtside_sports.outdoors.words import to_words
from courtside_sports.outdoors.world import STEP_NS, STEP_S, RaceWorld, Worn
from courtside_sports.skiing.forest import VERGE_M, forest
from courtside_sports.skiing.leaning import leaning
from courtside_sports.skiing.pilot import Pilot, pointed
from courtside_sports.skiing.skier import AGILITY, Skier, Stance, glide

FALL_S = 5.0
SLIDE_PERIOD_NS = 200 * MS
_TRUNK_M = 0.7  # the nearest that a skier can pass
_LONGEST_STEP_M = 1.5  # far outside a sharp bend, the nearest place on the route is unsteady
_FORESIGHT_S = 1.0
_PUSH_S = 0.5  # for each press of the button
_PUSHES = str(ACT_BUTTON), str(TRIGGER)


class World(RaceWorld[Skier]):
    racer, agility = Skier, AGILITY

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._settings, self._woods = game.settings, forest(self.course)
        self._screens = {player: screen_of(game, player) for player in self._at_desks}
        self._pilots = {
            n: Pilot(self.course, 1 / (n - len(PLAYERS)), self.lane_m(n))
            for n in self._numbers[len(PLAYERS) :]
        }

    def apply(self, command: Event) -> list[Event]:
        if command.kind == "press" and command.subject in _PUSHES and command.player in PLAYERS:
            self.race.racers[command.player - 1].pushing_s = _PUSH_S
        return super().apply(command)

    def _move(self, racer: Skier, worn: Worn) -> list[Event]:
        if racer.fallen_s:
            racer.fallen_s = max(round(racer.fallen_s - STEP_S, 6), 0.0)
            if not racer.fallen_s:
                self._get_up(racer)
            return []
        order, before = self._fresh_order(racer), racer.position
        is_racing = racer.status == "racing"
        racer.stance = self._stance(racer, worn).limited() if is_racing else Stance(plough=1.0)
        racer.balance = racer.stance.balance
        racer.turning_s += STEP_S * (racer.balance != "straight")
        racer.balanced_s += STEP_S * (racer.balance == "good")
        mass_kg = clamp(order.get("mass_kg", self._settings.mass_kg), 15.0, 250.0)
        depth = clamp((abs(racer.left_m) - self.course.width_m / 2) / VERGE_M, 0.0, 1.0)
        glide(racer, self.course.terrain, self.race.weather, mass_kg, depth, STEP_S)
        along_m, racer.left_m = self.course.route.follow(racer.position[:2], racer.along_m)
        racer.along_m += clamp(along_m - racer.along_m, -_LONGEST_STEP_M, _LONGEST_STEP_M)
        if depth and self._woods.first_met(before[:2], racer.position[:2], _TRUNK_M):
            fall = self._event(racer, "contact", "tree", to_words({"time_s": racer.time_s}))
            racer.velocity, racer.fallen_s, racer.in_danger = ZERO, FALL_S, False
            return [fall]
        return self._look_ahead(racer)

    def _stance(self, racer: Skier, worn: Worn) -> Stance:
        """Devices overrule the body, each in what it measures."""
        if pilot := self._pilots.get(racer.number):
            return pilot.stance(racer)
        stance = Stance()
        if worn and (screen := self._screens.get(racer.number)):
            stance = pointed(pointer_on(screen, *worn), racer, self.course)
        elif worn:
            head, ahead_m = worn[0], worn[1][0] - worn[0][0]
            back_m_s = (racer.hand_ahead_m - ahead_m) / STEP_S * bool(racer.upright)
            x, y, z = racer.upright or head
            racer.upright, racer.hand_ahead_m = (x, y, max(z, head[2])), ahead_m
            stance = leaning(head, racer.upright, back_m_s)
        order = self._fresh_order(racer)
        stance = stance._replace(**{name: order[name] for name in Stance._fields if name in order})
        racer.pushing_s = max(racer.pushing_s - STEP_S, 0.0)
        return stance._replace(push=1.0) if racer.pushing_s else stance

    def _look_ahead(self, racer: Skier) -> list[Event]:
        if racer.number not in PLAYERS or self.race.stamp_ns % (5 * STEP_NS):
            return []
        was_in_danger, soon = (
            racer.in_danger,
            add_scaled(racer.position, racer.velocity, _FORESIGHT_S),
        )
        racer.in_danger = bool(self._woods.first_met(racer.position[:2], soon[:2], _TRUNK_M))
        return [self._event(racer, "danger")] * (racer.in_danger and not was_in_danger)

    def _get_up(self, racer: Skier) -> None:
        """At rest, as far down as it fell, on the piste's edge and facing along it."""
        edge_m = self.course.width_m / 2 - 1.0
        racer.left_m = clamp(racer.left_m, -edge_m, edge_m)
        self._put(racer, racer.along_m, racer.left_m)
        racer.velocity = ZERO

    def _judge(self, racer: Skier, mark: Mark) -> str:
        """A receiver is too coarse to judge an outdoor skier's gates."""
        is_wide = mark.kind == "gate" and abs(racer.left_m - mark.left_m) > mark.width_m / 2
        if is_wide and racer.number not in self._outdoors:
            racer.penalty_s += self._settings.penalty_s
            return "missed gate"
        return mark.kind

    def _show(self, racer: Skier, before: float) -> list[Event]:
        stamp_ns, speed_m_s, events = self.race.stamp_ns, norm(racer.velocity), []
        if racer.number in self._outdoors:
            lean = speed_m_s * (racer.heading - before) / STEP_S / GRAVITY_M_S2
            edge = racer.stance.edge + 0.1 * (lean - racer.stance.edge)
            racer.stance = Stance(edge, speed_m_s / 25).limited()
        elif racer.number in PLAYERS and speed_m_s > 0.3 and not stamp_ns % SLIDE_PERIOD_NS:
            scraping_m_s = (
                racer.skid_m_s + speed_m_s * (racer.stance.plough + abs(racer.stance.edge)) / 5
            )
            sound = to_words({"speed_m_s": speed_m_s, "scraping_m_s": scraping_m_s})
            events.append(self._event(racer, "slide", part=sound))
        if racer.number in PLAYERS and racer.status == "racing":
            per_s = self._settings.beats_per_minute / 60
            beat = int(self.race.clock_s * per_s)
            if beat != int((self.race.clock_s - STEP_S) * per_s):
                events.append(self._event(racer, "beat", part=str(beat % 4)))
        return events
