import os
import random
import subprocess

import pytest

from support import Alidade

FOLDER_KINDS = "CACHE", "CONFIG", "DATA", "STATE"


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for kind in FOLDER_KINDS:
        (tmp_path / kind).mkdir()
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / kind))


@pytest.fixture
def alidade():
    program = Alidade()
    program.do("size 100 100")
    yield program
    assert program.finish() == int(program.has_failed)


@pytest.fixture(scope="module")
def lasting(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("lasting"))
    program = Alidade(DISPLAY="", WAYLAND_DISPLAY="", **{f"XDG_{kind}_HOME": folder for kind in FOLDER_KINDS})
    yield program
    assert program.finish() == int(program.has_failed)


@pytest.fixture
def editor(lasting):
    """One process for many short tests that need no files, since starting it takes longer than they do."""
    options = lasting.do("size 100 100", "options")
    yield lasting
    for _ in lasting.do("layers")["layers"]:
        lasting.do("remove --discard")
    for name, value in options.items():
        if name != "ok":
            lasting.do(f"option {name} {'on' if value is True else 'off' if value is False else value}")


@pytest.fixture
def rng():
    return random.Random(int(os.environ.get("ALIDADE_SEED", 1)))


@pytest.fixture(scope="module")
def display():
    # Suites start at the same moment, so each names its display and does not race the others for a free one.
    command = f"Xvfb :{100 + os.getpid() % 50000} -displayfd 1 -screen 0 2600x1500x24 -nolisten tcp -noreset"
    server = subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True)
    yield ":" + server.stdout.readline().strip()
    server.terminate()
    server.wait()
