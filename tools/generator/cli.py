"""Generate CUDA kernels from a seed, measure them on a GPU, and compare smemlint with the measurements."""

import argparse
import sys
from pathlib import Path

from .compare import compare
from .corpus import write_corpus
from .measure import measure
from .probe import probe
from .probe_cases import FAMILIES
from .toolkit import ToolError


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    seeded = argparse.ArgumentParser(add_help=False)
    seeded.add_argument("--seed", type=positive, required=True)
    seeded.add_argument("--count", type=positive, default=500, help="how many kernels (default: 500)")

    command = commands.add_parser("write", parents=[seeded], help="write the kernels' source")
    command.add_argument("folder", type=Path)

    command = commands.add_parser("measure", parents=[seeded], help="profile the kernels (needs an sm_90 GPU)")
    command.add_argument("record", type=Path)
    command.add_argument("--detail", type=Path, help="also write each instruction's line, opcode and wavefronts here")

    command = commands.add_parser("compare", help="compare the analyzer with a record (needs no GPU)")
    command.add_argument("record", type=Path)
    command.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/bin/smemlint")
    command.add_argument("--need-exact", type=float, default=0, help="fail below this share of exact counts")
    command.add_argument("--need-verdict", type=float, default=0, help="fail below this share of right verdicts")

    command = commands.add_parser("probe", help="profile single operations of one warp (needs an sm_90 GPU)")
    command.add_argument("family", choices=FAMILIES)
    command.add_argument("record", type=Path)
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    try:
        match options.command:
            case "write":
                write_corpus(options.seed, options.count, options.folder)
            case "measure":
                measure(options.seed, options.count, options.record, options.detail)
            case "probe":
                probe(options.family, options.record)
            case _:
                return 0 if compare(options.record, options.program, options.need_exact, options.need_verdict) else 1
    except (ToolError, OSError) as error:
        print(f"generated-kernels: {error}", file=sys.stderr)
        return 2
    return 0
