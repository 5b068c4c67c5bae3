import pytest

from scenarios import NO_BALL, TABLE_TENNIS, TENNIS


@pytest.mark.parametrize("scenario", [*TABLE_TENNIS, TENNIS, NO_BALL], ids=str)
def test_scenario(scenario, courtside, probe):
    arguments = (f"{name}:={value}" for name, value in scenario.arguments.items())
    graph = courtside("launch", scenario.activity, *arguments)
    scenario.check(probe)
    assert graph.interrupt() == 0
    assert "Traceback" not in graph.output
    assert "restarting" not in graph.output
    assert not graph.group()
