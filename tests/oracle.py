"""The self-information rule in plain Python, to check the Cypher against. Slow and obvious on purpose."""

from collections import defaultdict


def entities(information, edges, tolerance, rule="edgewise"):
    """The partition, as a set of frozensets, of `information`'s keys. An edge starts with its two keys."""
    return partition(centres(information, edges, tolerance, rule))


def partition(labels):
    groups = defaultdict(set)
    for key, label in labels.items():
        groups[label].add(key)
    return {frozenset(group) for group in groups.values()}


def centres(information, edges, tolerance, rule="edgewise"):
    neighbours = adjacency(edges)
    state = {key: (bits, key) for key, bits in information.items()}
    one_round = {"edgewise": edgewise_round, "literal": literal_round}[rule]
    while True:
        while moves := one_round(state, information, neighbours, tolerance):
            state |= moves
        stranded = set(state)
        for key, (_, centre) in state.items():
            if key == centre:
                members = {other for other, (_, its_centre) in state.items() if its_centre == centre}
                stranded -= reach(key, neighbours, members)
        if not stranded:
            return {key: centre for key, (_, centre) in state.items()}
        state |= {key: (information[key], key) for key in stranded}


def edgewise_round(state, information, neighbours, tolerance):
    moves = {}
    for subject, own in state.items():
        offers = [state[t] for t in neighbours[subject] if state[t] > own and information[t] >= own[0] - tolerance]
        if offers:
            moves[subject] = max(offers)
    return moves


def literal_round(state, information, neighbours, tolerance):
    targets = {}
    for subject, own in state.items():
        if neighbours[subject]:
            best, bits = max((state[t], information[t]) for t in neighbours[subject])
            if best > own and bits >= own[0] - tolerance:
                targets[own] = max(best, targets.get(own, best))
    return {subject: targets[own] for subject, own in state.items() if own in targets}


def components(keys, edges):
    neighbours, found, left = adjacency(edges), set(), set(keys)
    while left:
        component = reach(left.pop(), neighbours, set(keys))
        found.add(frozenset(component))
        left -= component
    return found


def adjacency(edges):
    neighbours = defaultdict(set)
    for a, b, *_ in edges:
        neighbours[a].add(b)
        neighbours[b].add(a)
    return neighbours


def reach(start, neighbours, allowed):
    reached, stack = {start}, [start]
    while stack:
        found = (neighbours[stack.pop()] & allowed) - reached
        reached |= found
        stack += found
    return reached
