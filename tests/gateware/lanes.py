"""What a stream's payloads are when several symbols lie side by side."""


def widened(narrow, wide, payloads, row):
    """A transfer ends when its lanes are full, with a `row` of symbols, and at `last`."""
    lanes, transfers, group, place = wide.width // narrow.width, [], [], 0
    fields = [(name, bits, wide.layout[name]) for name, bits in narrow.fields.items()]
    for payload, last in zip(payloads, narrow.values(payloads, "last"), strict=True):
        group.append(payload)
        place = 0 if last else (place + 1) % row
        if place % lanes:
            continue
        transfer = lanes - len(group) << wide.layout["spare"].offset
        transfer |= narrow.values(group, "first")[0] << wide.layout["first"].offset
        transfer |= last << wide.layout["last"].offset
        for name, bits, field in fields:
            for lane, value in enumerate(narrow.values(group, name)):
                transfer |= value << field.offset + lane * bits % field.width
        transfers.append(transfer)
        group = []
    return transfers
