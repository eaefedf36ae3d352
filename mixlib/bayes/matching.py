"""The best one-to-one pairing of two sets, without trying all K! pairings."""

from math import inf

from mixlib._data.checks import Array


def cheapest_order(costs: Array) -> list[int]:
    """Return the permutation that minimises the sum of ``costs[order[k], k]``.

    This is the Hungarian method. Rows join one at a time, each by the cheapest chain of
    reassignments that ends in a free column, in K^3 operations altogether.
    """
    K, table = len(costs), costs.tolist()
    row_price, column_price = [0.0] * K, [0.0] * (K + 1)
    owner = [-1] * (K + 1)  # the row in each column; column K is where a new row waits
    for new_row in range(K):
        owner[K], column = new_row, K
        distance, came_from, unreached = [inf] * K, [K] * K, set(range(K))
        while (row := owner[column]) >= 0:
            for j in unreached:
                reduced = table[row][j] - row_price[row] - column_price[j]
                if reduced < distance[j]:
                    distance[j], came_from[j] = reduced, column
            column = min(unreached, key=distance.__getitem__)
            nearest = distance[column]
            for j in range(K + 1):
                if j in unreached:
                    distance[j] -= nearest
                else:
                    row_price[owner[j]] += nearest
                    column_price[j] -= nearest
            unreached.remove(column)
        while column != K:
            owner[column] = owner[came_from[column]]
            column = came_from[column]
    return owner[:K]
