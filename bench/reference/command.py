"""How a benchmark starts Courtside, and what a process has used."""

import os
import sys
from pathlib import Path


def program(module: str = "courtside_cli.commands") -> list[str]:
    """The `courtside` command, or a node."""
    return [sys.executable, "-c", f"from courtside_cli.entry import main; main('{module}')"]


def cpu_s(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")
