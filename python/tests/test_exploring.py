import matplotlib.pyplot as plt
import numpy as np
import pytest

import samestep
from samestep import Case, Error, plot


@pytest.fixture(autouse=True)
def _no_windows():
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture(scope="module")
def walks():
    cases = samestep.generate("trajectory", 20, landblocks="A9B4")
    in_town = [case for case in cases if case.input.body.position.cell >> 16 == 0xA9B4]
    return samestep.Trial("graph", "graph@original").mismatches(in_town)


def test_a_frame_has_a_row_for_each_differing_field(failing_report):
    frame = failing_report.to_frame()
    assert len(frame) == sum(len(each.differences) for each in failing_report.artifacts)
    for row in frame.itertuples():
        mismatch = failing_report.artifacts[row.mismatch]
        difference = next(each for each in mismatch.differences if each.field == row.field)
        assert (row.op, row.reference, row.candidate) == (mismatch.op, difference.reference, difference.candidate)
    ties = frame[(frame.field == "polygon") & (frame.reference != "none")]
    assert len(ties)
    assert (ties.polygon.astype("string") == ties.reference).all()
    assert ties.ulps.isna().all()
    assert list(samestep.to_frame([]).columns) == list(frame.columns)


def test_a_frame_names_cells_and_counts_ulps():
    cases = samestep.generate("transition", 200)
    frame = samestep.to_frame(samestep.Trial(candidate="fault:decimal-round-trip").mismatches(cases))
    assert frame.cell.str.fullmatch("0x[0-9A-F]{8}").all()
    row = frame[frame.ulps == 1].iloc[0]
    assert abs(int(row.reference_bits, 16) - int(row.candidate_bits, 16)) == 1


def test_a_report_displays_itself(failing_report):
    for text in (str(failing_report), failing_report._repr_html_()):
        assert failing_report.digest in text
        assert all(group.cause.description in text for group in failing_report.groups)


def test_geometry_marks_the_polygon_of_each_side(failing_report):
    tie = next(each for each in failing_report.artifacts if "tie" in each.looks_like[0])
    labels = plot.geometry(tie)[0].get_legend_handles_labels()[1]
    assert f"graph: polygon {tie.outputs[0].polygon}" in labels
    assert f"fault:reverse-leaf-order: polygon {tie.outputs[1].polygon}" in labels


def test_the_distance_of_trajectories_is_right_across_a_landblock_seam():
    states = np.zeros(2, [("cell", "u4"), ("origin", "f4", 3)])
    states["cell"], states["origin"] = 0xA9B40039, (191, 5, 0)
    crossed = states.copy()
    crossed[1] = 0xAAB40001, (2, 9, 0)
    assert plot.trajectories(states, crossed)[1].lines[0].get_ydata().tolist() == [0, 5]


def test_every_mismatch_is_drawn(walks):
    _, by_tick = plot.trajectories(walks[0])
    assert len(by_tick.lines[0].get_ydata()) == len(walks[0].case.input.ticks)

    [bars] = plot.ulps(walks)
    assert sum(bar.get_height() for bar in bars.patches) == sum(len(each.differences) for each in walks)

    _, town = plot.locations(walks)
    assert town.collections[0].get_offsets().tolist() == [
        each.case.input.body.position.origin[:2].tolist() for each in walks
    ]
    town.figure.canvas.draw()


def test_what_cannot_be_drawn_is_said(failing_report):
    class Port:
        def dot(self, _):
            return 0

    [mismatch] = samestep.Trial(candidate=Port()).mismatches([Case("dot", a=(1, 1, 1), b=(1, 1, 1))])
    with pytest.raises(Error, match="no place to draw"):
        plot.geometry(mismatch)
    with pytest.raises(Error, match="expected a trajectory"):
        plot.trajectories(failing_report.artifacts[0])
    assert plot.locations([mismatch])[0].figure.get_suptitle() == "0 mismatches, and 1 without a place"
