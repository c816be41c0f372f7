"""What a sample's measurements show, and whether they still stand."""

from collections.abc import Iterator

from .mutants import mutants_of
from .record import Entry, Run
from .samples import VERSIONS, Sample

RACE_RULES = {"smem-race", "smem-missing-barrier"}
CONFLICT_RULE = "smem-bank-conflict"


def alarms(sample: Sample, run: Run) -> list[str]:
    """The sanitizer's tools that reported something, and can be believed."""
    return [
        name for name, verdict in run["sanitizer"].items() if verdict["reports"] and name not in sample.false_alarms
    ]


def has_conflicts(run: Run) -> bool:
    return run["profile"] is not None and run["profile"]["wavefronts"] > run["profile"]["ideal_wavefronts"]


def evidence(sample: Sample, entry: Entry) -> list[str]:
    """The ways in which the GPU showed the faulty version's fault."""
    faulty = entry["faulty"]
    if CONFLICT_RULE in sample.expected():
        return ["Nsight Compute"] if has_conflicts(faulty) else []
    return alarms(sample, faulty) + ([] if faulty["output"] == "ok" else [faulty["output"].split(":")[0]])


def flagged_lines(sample: Sample, entry: Entry) -> set[int]:
    """The lines whose removal made racecheck report a hazard."""
    if "racecheck" in sample.false_alarms:
        return set()
    return {mutant["line"] for mutant in entry["mutants"] if mutant["racecheck"]["reports"]}


def staleness(sample: Sample, entry: Entry) -> Iterator[str]:
    again = f"run 'tools/validate {sample.name}' on a GPU"
    if changed := [name for name, digest in sample.hashes().items() if entry["hashes"].get(name) != digest]:
        yield f"{', '.join(changed)} changed after it was measured; {again}"
    elif [mutant.line for mutant in mutants_of(sample)] != [mutant["line"] for mutant in entry["mutants"]]:
        yield f"its mutants are not the ones that were measured; {again}"
    elif sample.cost and any(entry[version]["profile"] is None for version in VERSIONS):
        yield f"it was not profiled; {again}"


def contradictions(sample: Sample, entry: Entry) -> Iterator[str]:
    """Where the GPU disagrees with what the sample claims to be."""
    faulty, mended = entry["faulty"], entry["mended"]
    if mended["output"] != "ok":
        yield f"the mended version failed on the GPU: {mended['output']}"
    for name in alarms(sample, mended):
        yield f"{name} flags the mended version: {mended['sanitizer'][name]['first']}"
    if CONFLICT_RULE in sample.expected():
        if has_conflicts(mended):
            yield "the mended version has bank conflicts on the GPU"
        if faulty["output"] != "ok" or alarms(sample, faulty):
            yield "the faulty version should be only slow, but is wrong on the GPU"
    if not evidence(sample, entry) and not sample.unconfirmed:
        yield "the GPU showed no fault in the faulty version"
