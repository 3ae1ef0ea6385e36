"""Trees and graphs, whose positions Vega-Lite cannot work out itself."""

from django.utils.translation import gettext

from nlp.results import Graph, Node, Tree
from webapp.shapes.style import INK, MUTED, PALE, STRESS, WIDTH, Spec, grouping, layer, number, short
from webapp.wording import say

LEAF_HEIGHT = 22


def tree(shape: Tree) -> Spec:
    count = len(shape.leaves)
    order, waiting = [], [count + len(shape.branches) - 1]
    while waiting:
        node = waiting.pop()
        if node < count:
            order.append(node)
        else:
            waiting += reversed(shape.branches[node - count].children)
    places = {leaf: (0.0, float(row)) for row, leaf in enumerate(order)}
    lines, supports = [], []
    for node, branch in enumerate(shape.branches, count):
        children = [places[child] for child in branch.children]
        top, bottom = min(y for _, y in children), max(y for _, y in children)
        places[node] = (branch.height, (top + bottom) / 2)
        lines.append({"x": branch.height, "x2": branch.height, "y": top, "y2": bottom})
        lines += [{"x": x, "x2": branch.height, "y": y, "y2": y} for x, y in children]
        if branch.support is not None:
            supports.append({"x": branch.height, "y": (top + bottom) / 2, "text": f"{branch.support:.0%}"})
    axis = {"grid": False} if shape.height_label else None
    axes = {
        "x": number("x", shape.height_label, scale={"reverse": True, "nice": False}, axis=axis),
        "y": number("y", scale={"domain": [count - 0.5, -0.5], "nice": False}, axis=None),
    }
    leaves = [_node(shape.leaves[leaf], *places[leaf], with_group=True) for leaf in order]
    layers = [
        layer(lines, "rule", axes | {"x2": {"field": "x2"}, "y2": {"field": "y2"}}, color=MUTED),
        layer(
            supports, "text", axes | {"text": {"field": "text"}}, align="right", dx=-3, dy=-7, fontSize=12, color=MUTED
        ),
        *_nodes(leaves, axes, align="left", dx=10),
    ]
    return {"width": WIDTH - 220, "height": LEAF_HEIGHT * count, "layer": layers}


def graph(shape: Graph) -> Spec:
    places = _in_layers(shape) if shape.layered else _by_springs(shape)
    size: Spec = {"height": 520}
    if shape.layered and places:
        xs, ys = zip(*places.values(), strict=True)
        size = {"width": max(WIDTH // 2, (max(xs) - min(xs)) * 165 + 60), "height": (max(ys) - min(ys)) * 62 + 60}
    lines = [
        dict(zip(("x", "y", "x2", "y2"), (*places[edge.source], *places[edge.target]), strict=True), weight=edge.weight)
        for edge in shape.edges
    ]
    axes = {channel: number(channel, axis=None, scale={"zero": False, "padding": 30}) for channel in "xy"}
    thickness = {"strokeWidth": number("weight", scale={"range": [1.2, 4]}, legend=None)}
    layers = [
        layer(lines, "rule", axes | {"x2": {"field": "x2"}, "y2": {"field": "y2"}} | thickness, color=PALE),
        *_nodes([_node(node, *places[index]) for index, node in enumerate(shape.nodes)], axes, dy=-14),
    ]
    return {**size, "layer": layers}


def _by_springs(shape: Graph) -> dict[int, list[float]]:
    import networkx

    network = networkx.empty_graph(len(shape.nodes))
    network.add_edges_from((edge.source, edge.target) for edge in shape.edges)
    places = networkx.spring_layout(network, seed=0, iterations=150, method="force")
    return {node: place.tolist() for node, place in places.items()}


def _in_layers(shape: Graph) -> dict[int, list[float]]:
    """Each node lies below its sources, and as near to beneath them as its neighbours allow."""
    import networkx

    network = networkx.empty_graph(len(shape.nodes), networkx.DiGraph)
    network.add_edges_from((edge.source, edge.target) for edge in shape.edges)
    # Two people of one name can close a circle, whose nodes then share a layer.
    acyclic = networkx.condensation(network)
    places: dict[int, list[float]] = {}
    for depth, generation in enumerate(networkx.topological_generations(acyclic)):
        wanted = {}
        for node in (node for part in generation for node in acyclic.nodes[part]["members"]):
            above = [places[source][0] for source in network.predecessors(node) if source in places]
            wanted[node] = sum(above) / len(above) if above else 0.0
        order, xs = sorted(wanted, key=lambda node: (wanted[node], node)), [float("-inf")]
        for node in order:
            xs.append(max(wanted[node], xs[-1] + 1))
        shift = (sum(xs[1:]) - sum(wanted.values())) / len(order)
        places |= {node: [x - shift, -depth] for node, x in zip(order, xs[1:], strict=True)}
    return places


def _node(node: Node, x: float, y: float, *, with_group: bool = False) -> Spec:
    name = short(node.label)
    return {
        "x": x,
        "y": y,
        "name": f"{short(node.group)}: \u200e{name}" if with_group and node.group else name,
        "group": short(node.group) or gettext("Other"),
        "about": " · ".join(filter(None, (say(node.label), say(node.group)))),
        "stressed": node.stressed,
    }


def _nodes(rows: list[Spec], axes: Spec, **placement: object) -> list[Spec]:
    text = axes | {"text": {"field": "name"}}
    stressed, others = ([row for row in rows if row["stressed"] == side] for side in (True, False))
    return [
        layer(rows, "point", axes | grouping([row["group"] for row in rows], "shape"), filled=True, size=70, opacity=1),
        layer(others, "text", text, color=INK, aria=False, **placement),
        layer(stressed, "text", text, color=STRESS, fontWeight="bold", aria=False, **placement),
    ]
