"""MDAnalysis's groups of atoms, and their trajectory."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from ._arrays import as_array, components
from ._data import Array, Cell, Frames, Points
from ._errors import Error

# The library's name for each attribute that is a number.
_NUMBERS = {
    "resids": "residue_number",
    "tempfactors": "b_factor",
    "occupancies": "occupancy",
    "formalcharges": "charge",
    "charges": "charge",
    "molnums": "mol",
    "masses": "mass",
    "ids": "id",
}
# A trajectory is at one frame at a time, and threads may share it.
_SEEKING = threading.RLock()


def frames(group: Any) -> Frames:
    """Every frame of the group's trajectory, and the group as it is now."""
    trajectory = getattr(group.universe, "trajectory", None)
    if trajectory is None:
        raise Error("this Universe has no coordinates\nhelp: give it a trajectory, or a structure file")
    with _SEEKING:
        topology = _topology(group)
        current, current_index = _frame(group, topology), trajectory.ts.frame
    if len(trajectory) == 1:
        return Frames(1, lambda _: current, current)
    is_updating = hasattr(group, "update_selection")

    def read(index: int) -> Points:
        with _SEEKING, _visiting(trajectory, index):
            return _frame(group, _topology(group) if is_updating else topology)

    return Frames(len(trajectory), read, current, current_index)


@contextmanager
def _visiting(trajectory: Any, index: int) -> Iterator[None]:
    """Goes to a frame, and then back."""
    before = trajectory.ts.copy()
    try:
        trajectory[index]
        yield
    finally:
        trajectory[before.frame]
        # Seeking reads the frame anew, which undoes what the user had changed in it.
        trajectory.ts.dimensions = before.dimensions
        for name in ("positions", "velocities", "forces"):
            if getattr(before, f"has_{name}"):
                setattr(trajectory.ts, name, getattr(before, name))


def _frame(group: Any, topology: Points) -> Points:
    trajectory = group.universe.trajectory
    step = trajectory.ts
    points = replace(topology, array=group.positions, values=list(topology.values))
    for name in ("velocities", "forces"):
        if getattr(step, f"has_{name}"):
            points.values += components(name, getattr(group, name))
    for name, array in step.data.items():
        if isinstance(array, np.ndarray) and array.shape[:1] == (step.n_atoms,) and array.dtype.kind in "biuf":
            if name not in dict(points.values):
                points.values += components(name, array[group.ix])
    if "step" in step.data:
        points.step = int(step.data["step"])
    # MDAnalysis makes up a time where the file has none, as in a LAMMPS dump.
    if {"time", "dt"} & step.data.keys() and "LAMMPSDUMP" not in trajectory.format:
        points.picoseconds = float(step.time)
    if step.dimensions is not None and step.triclinic_dimensions.any():
        # Only an entry of the Protein Data Bank has a HEADER, and its cell is a crystal's.
        is_crystal = "PDB" in trajectory.format and bool(getattr(trajectory, "header", "").strip())
        points.cell = Cell(step.triclinic_dimensions.tolist(), None, [True] * 3, is_crystal)
    return points


def _topology(group: Any) -> Points:
    names = _labels(group, "names")
    elements = _labels(group, "elements")
    points = Points(
        types=_labels(group, "types") if names is None else names,
        elements=np.full(len(group), "") if elements is None and names is not None else elements,
        residues=_labels(group, "resnames"),
        chains=_chains(group),
        radii=getattr(group, "radii", None),
        in_angstrom=names is not None or elements is not None,
    )
    numbers = {name: getattr(group, key) for key, name in _NUMBERS.items() if hasattr(group, key)}
    # The atoms of an updating group come and go, and are known by this.
    numbers.setdefault("id", group.ix)
    points.values += ((name, as_array(array, name)) for name, array in numbers.items())
    # A guessed mass only repeats a guess of the element, which the library makes with more to go by.
    if "mass" in numbers and not np.any(group.universe._topology.masses.is_guessed):
        points.masses = numbers["mass"]
    if len(getattr(group.universe, "bonds", ())):
        # A PDB file lists only some of its bonds.
        if hasattr(group, "record_types"):
            points.bonds = _bonds(group)
        else:
            points.all_bonds = _bonds(group)
    return points


def _labels(group: Any, key: str) -> Array | None:
    labels = np.asarray(getattr(group, key, ()), str)
    return labels if np.any(labels != "") else None


def _chains(group: Any) -> Array | None:
    chains = _labels(group, "chainIDs")
    segments = _labels(group, "segids")
    return segments if chains is None and not np.all(segments == "SYSTEM") else chains


def _bonds(group: Any) -> Array:
    """The bonds within the group, as its own indices."""
    places = np.full(len(group.universe.atoms), -1)
    places[group.ix] = np.arange(len(group))
    pairs = places[group.universe.bonds.indices]
    return np.asarray(pairs[(pairs >= 0).all(axis=1)])
