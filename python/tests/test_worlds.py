import pickle
import subprocess

import numpy as np
import pytest

import samestep
from samestep import Case, Error, World

SQUARE = np.array([[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]])


def test_the_town_is_built_in():
    town = World()
    assert 0xA9B4 in town.landblocks
    assert town.sites["cottage-a-table"].cell in town.rooms("A9B4")
    assert repr(town) == "<World 'town': 12 landblocks>"


def test_a_player_lands_on_a_mesh():
    world = World.from_mesh(SQUARE, np.array([[0, 1, 2], [0, 2, 3]]))

    def height_after_a_fall(x):
        body = {"id": 1, "kind": "player", "setup": 0x02000001, "scale": 1, "state": "gravity"}
        body |= {"position": {"cell": 0x01010001, "origin": (x, 12, 2)}, "transient_state": "active"}
        body |= {"acceleration": (0, 0, -9.8)}
        return samestep.run(Case("trajectory", body=body, ticks=[{"dt": 0.05}] * 30), world=world).ticks[-1]["origin"][
            2
        ]

    assert height_after_a_fall(12) == pytest.approx(1, abs=0.01)
    assert height_after_a_fall(15) == pytest.approx(0, abs=0.01)


def test_a_mesh_keeps_its_bits_as_a_dict_a_file_and_a_pickle(tmp_path):
    vertices = samestep.from_bits([[0x80000000, 1, 0x15AE43FD], [0x3F800001, 0, 0], [0, 0x3F7FFFFF, 0]])
    world = World.from_mesh(vertices, [[0, 1, 2]])
    file = world.export(tmp_path / "é ü" / "mesh.json")
    for copy in (World.from_dict(world.to_dict()), World(file), pickle.loads(pickle.dumps(world))):
        assert (samestep.bits(copy.to_dict()["shapes"][0]["vertices"]) == samestep.bits(vertices)).all()


@pytest.mark.parametrize(
    ("vertices", "faces", "message"),
    [
        (SQUARE[:, :2], [[0, 1, 2]], r"expected the shape \(n, 3\), found \(4, 2\)"),
        (SQUARE, [[0, 1, 4]], "face 0: expected 3 or more vertices from 0 to 3"),
        (SQUARE, [[0, 1, -1]], "face 0"),
        (SQUARE, [[0, 1]], "face 0"),
        (SQUARE, [[0.0, 1.0, 2.0]], "rows of integers as faces"),
        (SQUARE, [0, 1, 2], "rows of integers as faces"),
        (np.zeros((70_000, 3)), [[0, 1, 2]], "at most 65,535 vertices"),
    ],
)
def test_a_bad_mesh_is_refused(vertices, faces, message):
    with pytest.raises(Error, match=message):
        World.from_mesh(vertices, faces)


def test_a_bad_file_is_named(tmp_path):
    (tmp_path / "cut.json").write_bytes(b'{"format": "samestep-world", "\xff')
    for name in ("cut.json", "absent.json"):
        with pytest.raises(Error, match=name):
            World(tmp_path / name)


def test_a_baked_package_is_the_commands_and_answers_alone(tmp_path):
    source = World("random:3")
    package = source.bake(tmp_path / "a.pack")
    subprocess.run([samestep.program(), "bake", "random:3", "-o", tmp_path / "b.pack"], check=True, capture_output=True)
    assert package.read_bytes() == (tmp_path / "b.pack").read_bytes()

    cases = samestep.generate("transition", 50, world=source)
    assert samestep.Runner("flat", package).run_all(cases) == samestep.Runner("graph", source).run_all(cases)
    assert samestep.sweep(pickle.loads(pickle.dumps(World("random:3", package=package))), cases=2000)
    with pytest.raises(Error, match="package"):
        samestep.run(cases[0], "graph", package)
    with pytest.raises(Error, match="package"):
        World(package).bake(tmp_path / "c.pack")


def test_a_damaged_package_is_refused(tmp_path):
    package = World("random:3").bake(tmp_path / "a.pack")
    package.write_bytes(package.read_bytes()[:-1])
    with pytest.raises(Error, match=r"a\.pack"):
        World("random:3", package=package)


def test_a_bake_never_replaces_its_source(tmp_path):
    file = World.from_mesh(SQUARE, [[0, 1, 2]]).export(tmp_path / "mesh.json")
    with pytest.raises(Error, match="part of the world"):
        World(file).bake(file)
    assert World(file).shapes
