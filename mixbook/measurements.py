"""Two columns of numbers from an instructor's table."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from mixbook import numerals
from mixbook.course import CourseError
from mixbook.spreadsheet import read_table
from mixlib._data.checks import LARGEST_VALUE, Array

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-", "–", "—", "?"}
SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average|합 ?계|총 ?계|총합계?|평 ?균) ?:?", re.I)
SUMMARY_WITHIN = 5  # rows from the bottom


def read_columns(
    path: Path, wanted: Sequence[str], decimal: str | None = None
) -> tuple[Array, tuple[str, ...]]:
    """Return the numbers under two headings, and the headings as the file spells them.

    Rows with a missing value, and totals under the table, are left out with a warning.
    `decimal` is "point" or "comma"; without it, the numbers themselves must show which,
    unless the choice would only rescale a whole column.
    """
    keys = {_key(name) for name in wanted}
    table = read_table(path, known=lambda cell: _key(cell) in keys)
    names = tuple(_heading(path, table, name) for name in wanted)
    if len(set(names)) < len(names):
        raise CourseError(f"--columns names {names[0]!r} twice; choose two different columns")
    table = _without_totals(path, _complete_rows(path, table, names))
    X = np.column_stack([_numbers(path, table, name, decimal) for name in names])
    if len(X) > 3 and np.allclose(X[:-1].sum(axis=0), X[-1], rtol=1e-6, atol=0) and X[-1].all():
        _leave_out(path, table.index[-1:], "that is the sum of those above")
        X = X[:-1]
    for name, values in zip(names, X.T, strict=True):
        if np.ptp(values) == 0:
            raise CourseError(f"{path}: {name!r} is constant, always {values[0]:g}; choose another")
    return X, names


def headings(path: Path) -> str:
    """Say which columns a file has."""
    found = ", ".join(repr(name) for name in read_table(path).columns[:50] if name)
    return f"its columns are {found}" if found else "it holds no table"


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _key(name: str) -> str:
    return _tidy(name.replace("_", " ")).casefold()


def _heading(path: Path, table: pd.DataFrame, wanted: str) -> str:
    exact = [name for name in table.columns if name == _tidy(wanted)]
    found = exact or [name for name in table.columns if _key(name) == _key(wanted)]
    if not found:
        raise CourseError(f"{path} has no column {wanted!r}; {headings(path)}")
    if len(found) > 1:
        raise CourseError(f"{path} has {len(found)} columns called {wanted!r}; rename one")
    return found[0]


def _leave_out(path: Path, lines: Sequence[int], reason: str) -> None:
    plural = "s" * (len(lines) > 1)
    listed = ", ".join(map(str, lines[:5])) + ", ..." * (len(lines) > 5)
    message = f"{path}: left out {len(lines):,} row{plural} {reason} (line{plural} {listed})"
    warnings.warn(message, stacklevel=2)


def _complete_rows(path: Path, table: pd.DataFrame, names: tuple[str, ...]) -> pd.DataFrame:
    for name in names:
        missing = table[name].str.casefold().isin(MISSING)
        if missing.all():
            beside = f" beside one in {names[0]!r}" * (name != names[0])
            raise CourseError(f"{path}: column {name!r} has no value{beside}")
        if missing.any():
            _leave_out(path, table.index[missing], f"with no value in {name!r}")
            table = table[~missing]
    return table


def _without_totals(path: Path, table: pd.DataFrame) -> pd.DataFrame:
    """Drop the last rows if they carry a label such as Total, which no other row has."""
    totals: list[int] = []
    for line in table.index[:0:-1][:SUMMARY_WITHIN]:
        labels = [(i, cell) for i, cell in enumerate(table.loc[line]) if SUMMARY.fullmatch(cell)]
        if not any((table.iloc[:, i] == cell).sum() == 1 for i, cell in labels):
            break
        totals.insert(0, line)
    if totals:
        _leave_out(path, totals, "of totals or averages")
    return table.drop(index=totals)


def _readable_with(cells: Iterable[str]) -> list[str]:
    """Return the decimal marks with which every cell is a number."""
    distinct = set(cells)
    return [
        mark
        for mark in numerals.MARKS
        if all(numerals.parse(cell, mark) is not None for cell in distinct)
    ]


def _numbers(path: Path, table: pd.DataFrame, name: str, decimal: str | None) -> Array:
    column = table[name]
    # Each distinct cell, with the first line that holds it.
    lines = {cell: line for line, cell in column.drop_duplicates().items()}

    def where(cell: str) -> str:
        return f"{path}, line {lines[cell]}: {cell[:60]!r} in column {name!r}"

    readings: dict[str, dict[str, float]] = {}
    for mark in [decimal] if decimal else numerals.MARKS:
        readings[mark] = {}
        for cell in lines:
            if (value := numerals.parse(cell, mark)) is None:
                break
            readings[mark][cell] = value
    whole = [mark for mark, values in readings.items() if len(values) == len(lines)]
    if not whole:
        mark = max(readings, key=lambda mark: len(readings[mark]))
        cell = next(islice(lines, len(readings[mark]), None))
        if not _readable_with([cell]):
            raise CourseError(f"{where(cell)} is not a number; correct it or empty the cell")
        source = "--decimal asks for" if decimal else "the lines above have"
        raise CourseError(f"{where(cell)} does not have the decimal {mark} that {source}")

    values = readings[whole[0]]
    doubtful = [cell for cell in lines if values[cell] != readings[whole[-1]][cell]]
    if doubtful:
        chosen = _mark_of_other_columns(table)
        ratios = [readings[whole[-1]][cell] / value for cell, value in values.items() if value]
        if chosen is None and np.allclose(ratios, ratios[0]):
            chosen = whole[0]  # the readings differ only in scale, which standardising removes
        if chosen is None:
            point, comma = (f"{readings[mark][doubtful[0]]:.12g}" for mark in whole)
            raise CourseError(
                f"{where(doubtful[0])} is {point} if the decimal mark is a point and {comma} if "
                "it is a comma; add --decimal point or --decimal comma"
            )
        values = readings[chosen]

    first_with_unit = {numerals.unit(cell): cell for cell in reversed(lines)}
    if len(first_with_unit) > 1:
        one, other = sorted(first_with_unit.values(), key=lines.__getitem__)[:2]
        raise CourseError(f"{where(other)} is not in the unit of {one!r} on line {lines[one]}")
    if huge := [cell for cell in lines if abs(values[cell]) > LARGEST_VALUE]:
        raise CourseError(f"{where(huge[0])} is beyond the limit of {LARGEST_VALUE:g}")
    return column.map(values).to_numpy(float)


def _mark_of_other_columns(table: pd.DataFrame) -> str | None:
    """Return the decimal mark that the table's numeric columns show, if they agree on one."""
    shown = set()
    for _, column in table.items():
        marks = _readable_with(cell for cell in column if cell.casefold() not in MISSING)
        if len(marks) == 1:
            shown.add(marks[0])
    return shown.pop() if len(shown) == 1 else None
