"""Lists that are kept in two places, because their tools demand it, stay in step."""

import re
from importlib import metadata
from pathlib import Path

import pytest
import yaml
from catkin_pkg.package import parse_package

from courtside_core.errors import CourtsideError
from courtside_ros import topics
from courtside_ros.arguments import Arguments, described
from courtside_sports.game import ACTIVITIES, load_activity

ROOT = Path(__file__).parents[1]
TOPICS = [value for value in vars(topics).values() if isinstance(value, topics.Topic)]


def test_the_labs_pip_step_installs_what_pip_would_apart_from_ros():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    required = (name for name in metadata.requires("courtside") if "extra ==" not in name)
    expected = {name.lower() for name in required if not name.startswith("ros-")}
    assert {line.lower() for line in lines if not line.startswith("#")} == expected


def test_package_xml_names_every_ros_package_that_is_imported():
    package = parse_package(ROOT / "package.xml")
    source = "".join(path.read_text() for path in ROOT.glob("src/**/*.py"))
    imported = re.findall(
        r"^(?:from|import) (\w+_(?:msgs|srvs|interfaces)|rclpy|launch\w*|ament\w+)\b", source, re.M
    )
    assert set(imported) <= {dependency.name for dependency in package.exec_depends}
    assert package.version == metadata.version("courtside")


def test_the_reference_lists_every_topic_and_argument():
    reference = (ROOT / "docs/topics.md").read_text()
    for topic in TOPICS:
        name = topic.name.replace("EYE", "{left,right}")
        assert re.search(
            rf"^\| `{re.escape(name)}` \| `\w+/{topic.type.__name__}` ", reference, re.M
        )
    for argument in Arguments.model_fields:
        assert f"`{argument}`" in reference
    for activity in ACTIVITIES:
        (listed,) = re.findall(rf"^\| \[`{activity}`\]\S+ (.*)", reference, re.M)
        own = described(activity).keys() - Arguments.model_fields.keys()
        assert set(re.findall(r"`(\w+)`", listed)) == own


def test_the_architecture_lists_every_node():
    listed = re.findall(r"^\| `(\w+_node)` ", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert sorted(listed) == sorted(path.parent.name for path in ROOT.glob("src/*_node/node.py"))


def test_every_link_in_the_manual_leads_somewhere():
    for page in ROOT.glob("docs/*.md"):
        for name, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / (name or page.name)
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in anchors, f"{page.name}: {name}#{anchor}"


def test_the_rviz_layout_shows_topics_that_exist():
    layout = yaml.safe_load((ROOT / "config/courtside.rviz").read_text())
    shown = {
        d["Topic"]["Value"] for d in layout["Visualization Manager"]["Displays"] if "Topic" in d
    }
    assert "/markers" in shown
    assert shown <= {topic.of(player).name for topic in TOPICS for player in (1, 2)}


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert not [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme]


def test_a_labs_activity_that_cannot_be_imported_names_what_is_missing(tmp_path, monkeypatch):
    (tmp_path / "my_lab").mkdir()
    (tmp_path / "my_lab/darts.py").write_text("import dartboard_driver")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CourtsideError, match="no module 'dartboard_driver' is installed"):
        load_activity("my_lab.darts")
