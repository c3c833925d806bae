"""ASE's `Atoms`."""

from typing import Any

import numpy as np

from ._arrays import as_array, components
from ._data import Cell, Points

# The library's names for what ASE keeps from a PDB file.
_RENAMED = {"residuenumbers": "residue_number", "bfactor": "b_factor"}
_PER_ATOM_RESULTS = ("forces", "energies", "charges", "magmoms", "stresses")


def points(atoms: Any) -> Points:
    """The atoms as they are now, with what their calculator has found for them. Nothing is calculated."""
    arrays = {name: np.array(array) for name, array in (_results(atoms) | atoms.arrays).items()}
    found = Points(in_angstrom=True, elements=np.array(atoms.get_chemical_symbols(), str))
    found.columns += zip("xyz", arrays.pop("positions").T, strict=True)
    del arrays["numbers"]
    if "momenta" in arrays:
        arrays.setdefault("velocities", atoms.get_velocities())
    if "residuenames" in arrays:
        found.residues = np.char.strip(arrays.pop("residuenames").astype(str))
    if "atomtypes" in arrays:
        found.types = np.char.strip(arrays.pop("atomtypes").astype(str))
    for name, array in arrays.items():
        if array.dtype.kind in "biufUS":
            found.columns += components(_RENAMED.get(name, name), as_array(array, name))
    if atoms.cell.array.any():
        found.cell = Cell(atoms.cell.array.tolist(), np.ravel(atoms.get_celldisp()).tolist(), atoms.pbc.tolist())
    return found


def _results(atoms: Any) -> dict[str, Any]:
    results = getattr(atoms.calc, "results", {})
    if not results or hasattr(atoms.calc, "check_state") and atoms.calc.check_state(atoms):
        return {}
    return {name: results[name] for name in _PER_ATOM_RESULTS if np.shape(results.get(name, 0))[:1] == (len(atoms),)}
