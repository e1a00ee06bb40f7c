"""Stream random cases at a running SoC, and check each against the host."""

import argparse
import sys
from collections import deque
from collections.abc import Sequence
from random import Random

from tqdm import tqdm

from litegf.host import soc_choice
from litegf.host.client import Client, CommandError
from litegf.host.validation.checks import CHECKS, Answers, available
from litegf.soc import entry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "checks", nargs="*", metavar="CHECK", help=f"of {', '.join(CHECKS)} [all that the SoC has]"
    )
    parser.add_argument("--count", type=int, default=20, help="cases of each check [%(default)s]")
    parser.add_argument("--seed", type=int, help="of the first case [random]")
    soc_choice.add_arguments(parser)


def run(args: argparse.Namespace) -> int:
    if unknown := [name for name in args.checks if name not in CHECKS]:
        raise ValueError(f"there is no check '{unknown[0]}'; the checks are {', '.join(CHECKS)}")
    if args.count < 1:
        raise ValueError(f"--count must be 1 or more, not {args.count}")
    if args.count > sys.maxsize:
        raise ValueError(f"--count must be at most {sys.maxsize}")
    seed = Random().randrange(10**9) if args.seed is None else args.seed
    with soc_choice.connect(args) as client:
        client.shell.on_progress = lambda _: None  # its lines would break up the bar
        return validate(client, args.checks, range(seed, seed + args.count))


def validate(client: Client, names: Sequence[str], seeds: range) -> int:
    """Stops at the first failure. A case depends on its check, its seed and the SoC's sizes."""
    info, possible = client.info(), available(client)
    if lacking := [name for name in names if name not in possible]:
        raise ValueError(f"this SoC can't run {lacking[0]} on a core; it has {', '.join(possible)}")
    if not possible:
        raise ValueError("this SoC has no command that can be checked")
    sent: deque[str] = deque([""], maxlen=1)
    client.on_command = sent.append
    print(f"seed: {seeds.start}", flush=True)
    for name in names or possible:
        with tqdm(seeds, desc=name, unit="case", leave=False, disable=None) as progress:
            for seed in progress:
                if fault := _fault(CHECKS[name](client, info, Random(f"{name} {seed}"))):
                    progress.close()
                    print(f"command: {sent[0]}\nerror: {fault}", flush=True)
                    replay = f"{name} --seed {seed} --count 1"
                    print(f"To replay it, validate the same SoC with: {replay}", file=sys.stderr)
                    return entry.FAILED
        print(f"{name}: {len(seeds)} cases agree", flush=True)
    return 0


def _fault(answers: Answers) -> str | None:
    try:
        for answer, expected in answers:
            if answer != expected:
                return f"the SoC gave {_show(answer)}, and the host {_show(expected)}"
    except (CommandError, TimeoutError, ConnectionError) as error:
        return str(error)
    return None


def _show(value: object) -> str:
    if isinstance(value, tuple | list):
        return " ".join(map(_show, value))
    return (value.hex() or "-") if isinstance(value, bytes) else f"{value:x}"
