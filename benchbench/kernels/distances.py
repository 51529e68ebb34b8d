"""Distances between samples over each set's genes, and their minimum spanning trees.

Sample pairs are in scipy's condensed order: (0, 1), (0, 2), ..., (1, 2), ...
"""

import numpy as np

from benchbench.kernels.compiled import kernel
from benchbench.model.arrays import Indices, Matrix, Vector


@kernel
def fill_distances(values: Matrix, members: Indices, offsets: Indices, distances: Matrix) -> None:
    """Fill sets × pairs with Euclidean distances. `offsets` may be a slice of the sets' offsets."""
    n_samples = values.shape[1]
    for s in range(distances.shape[0]):
        genes, start = members[offsets[s] : offsets[s + 1]], 0
        unrolled_count = genes.size - genes.size % 4
        for i in range(n_samples - 1):
            row = distances[s, start : start + n_samples - 1 - i]
            start += row.size
            row[:] = 0.0
            # Unrolled by four genes, since loads and stores limit the loop's speed.
            for k in range(0, unrolled_count, 4):
                a, b = values[genes[k], i:], values[genes[k + 1], i:]
                c, d = values[genes[k + 2], i:], values[genes[k + 3], i:]
                a0, b0, c0, d0 = a[0], b[0], c[0], d[0]
                for j in range(row.size):
                    partial_sum = (a[j + 1] - a0) ** 2 + (b[j + 1] - b0) ** 2
                    row[j] += partial_sum + ((c[j + 1] - c0) ** 2 + (d[j + 1] - d0) ** 2)
            for k in range(unrolled_count, genes.size):
                a = values[genes[k], i:]
                a0 = a[0]
                for j in range(row.size):
                    row[j] += (a[j + 1] - a0) ** 2
            for j in range(row.size):
                row[j] = np.sqrt(row[j])


@kernel
def fill_tree_orders(distances: Matrix, orders: Indices) -> None:
    """Fill sets × samples with the preorder traversal of each set's minimum spanning tree.

    The root is the end of the tree's longest path that has the lower index, and subtrees are
    visited by increasing height (Friedman and Rafsky 1979). Ties are broken by sample index.
    """
    for s in range(orders.shape[0]):
        nodes, parents, edges = _build_spanning_tree(distances[s], orders.shape[1])
        one_end = int(_compute_path_lengths(nodes, parents, edges).argmax())
        nodes = _set_root(one_end, nodes, parents, edges)
        other_end = int(_compute_path_lengths(nodes, parents, edges).argmax())
        nodes = _set_root(min(one_end, other_end), nodes, parents, edges)
        _fill_preorder(nodes, parents, _compute_path_lengths(nodes, parents, edges), orders[s])


@kernel
def _build_spanning_tree(distances: Vector, n: int) -> tuple[Indices, Indices, Vector]:
    """Run Prim's algorithm. Return the nodes in topological order, parents and edge lengths.

    The root's parent is -1.
    """
    nodes, parents, edges = np.empty(n, np.int64), np.empty(n, np.int64), np.empty(n)
    row_starts, new_distances = np.empty(n, np.int64), np.empty(n)
    for node in range(n):
        nodes[node], parents[node], edges[node] = node, -1, np.inf
        row_starts[node] = node * (2 * n - node - 3) // 2 - 1
    edges[0] = 0.0
    for tree_size in range(1, n):
        last_node, nearest_index, min_edge = nodes[tree_size - 1], tree_size, np.inf
        # In a loop without the branches below, the processor overlaps these loads.
        for k in range(tree_size, n):
            i, j = min(nodes[k], last_node), max(nodes[k], last_node)
            new_distances[k] = distances[np.uint64(row_starts[np.uint64(i)] + j)]
        for k in range(tree_size, n):
            candidate = np.uint64(nodes[k])
            if new_distances[k] < edges[candidate]:
                parents[candidate], edges[candidate] = last_node, new_distances[k]
            if edges[candidate] < min_edge:
                nearest_index, min_edge = k, edges[candidate]
        # Keep the remaining nodes sorted, for stable ties and for cache locality.
        node = nodes[nearest_index]
        for k in range(nearest_index, tree_size, -1):
            nodes[np.uint64(k)] = nodes[np.uint64(k - 1)]
        nodes[tree_size] = node
    return nodes, parents, edges


@kernel
def _compute_path_lengths(nodes: Indices, parents: Indices, edges: Vector) -> Vector:
    lengths = np.zeros(nodes.size)
    for k in range(1, nodes.size):
        lengths[nodes[k]] = lengths[parents[nodes[k]]] + edges[nodes[k]]
    return lengths


@kernel
def _set_root(root: int, nodes: Indices, parents: Indices, edges: Vector) -> Indices:
    """Reverse the path to the old root in place, and return the new topological order."""
    new_order, on_path = np.empty(nodes.size, np.int64), np.zeros(nodes.size)
    count, node, parent, edge = 0, root, -1, 0.0
    while node >= 0:
        new_order[count], on_path[node] = node, 1.0
        count += 1
        old_parent, old_edge = parents[node], edges[node]
        parents[node], edges[node] = parent, edge
        node, parent, edge = old_parent, node, old_edge
    for node in nodes:
        if not on_path[node]:
            new_order[count] = node
            count += 1
    return new_order


@kernel
def _fill_preorder(nodes: Indices, parents: Indices, lengths: Vector, order: Indices) -> None:
    n, max_length = nodes.size, max(lengths[lengths.argmax()], 1e-300)
    heights, sizes, positions = np.zeros(n), np.zeros(n, np.int64), np.zeros(n, np.int64)
    for k in range(1, n):
        heights[nodes[k]] = heights[parents[nodes[k]]] + 1
    for node in range(n):
        heights[node] += lengths[node] / max_length
    for k in range(n - 1, 0, -1):
        node, parent = nodes[k], parents[nodes[k]]
        heights[parent] = max(heights[parent], heights[node])
        sizes[parent] += sizes[node] + 1
    # A node follows its parent and the subtrees of its siblings of lower height.
    order[0] = nodes[0]
    for k in range(1, n):
        node, parent = nodes[k], parents[nodes[k]]
        position = positions[parent] + 1
        for sibling in range(n):
            if parents[sibling] == parent and (heights[sibling], sibling) < (heights[node], node):
                position += sizes[sibling] + 1
        positions[node], order[position] = position, node
