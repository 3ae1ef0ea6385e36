"""Sparse matrices: making them, and keeping them among a file's arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nlp.hadith.storage import Arrays


def count(rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]) -> sparse.csr_array:
    """How often each pair occurs."""
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return sparse.csr_array((np.ones(len(rows), np.float32), places), shape=shape)


def with_values(matrix: sparse.csr_array, values: NDArray[Any]) -> sparse.csr_array:
    """The same cells with other values, less those that are zero."""
    other = sparse.csr_array((values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    other.eliminate_zeros()
    return other


def at_least(matrix: sparse.csr_array, least: float) -> sparse.csr_array:
    good = np.flatnonzero(matrix.data >= least)
    return sparse.csr_array(
        (matrix.data[good], matrix.indices[good], np.searchsorted(good, matrix.indptr)), matrix.shape
    )


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to length one, in place."""
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    matrix.data /= np.repeat(np.sqrt(squares.sum(1)), np.diff(matrix.indptr))
    return matrix


def to_arrays(name: str, matrix: sparse.csr_array, dtype: type[np.number] = np.float32) -> Arrays:
    whole = np.min_scalar_type(matrix.shape[1])
    return {
        f"{name}.values": matrix.data.astype(dtype),
        f"{name}.columns": matrix.indices.astype(whole),
        f"{name}.sizes": np.diff(matrix.indptr).astype(whole),
    }


def from_arrays(name: str, arrays: Arrays, columns: int) -> sparse.csr_array:
    values, indices, sizes = (arrays[f"{name}.{part}"] for part in ("values", "columns", "sizes"))
    bounds = np.append(0, np.cumsum(sizes, dtype=np.int64)).astype(np.int32)
    matrix = sparse.csr_array((values.astype(np.float32), indices.astype(np.int32), bounds), (len(sizes), columns))
    # SciPy trusts the indices that it is given, and these may come from anybody's file.
    matrix.check_format(full_check=True)
    return matrix
