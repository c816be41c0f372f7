"""What a sample's measurements show, and whether they still stand."""

from collections.abc import Iterator

from .mutants import mutants_of
from .record import Entry, Profile, Run
from .samples import VERSIONS, Sample

RACE_RULES = {"smem-race", "smem-missing-barrier"}
CONFLICT_RULE = "smem-bank-conflict"
SECTOR_RULE = "gmem-uncoalesced"


def alarms(sample: Sample, run: Run) -> list[str]:
    """The sanitizer's tools that reported something, and can be believed."""
    return [
        name for name, verdict in run["sanitizer"].items() if verdict["reports"] and name not in sample.false_alarms
    ]


def is_only_slow(sample: Sample) -> bool:
    return bool({CONFLICT_RULE, SECTOR_RULE} & sample.expected().keys())


def measured_cost(sample: Sample, profile: Profile) -> float:
    """For each block."""
    total = profile["sectors"] - profile["ideal_sectors"] if sample.cost == "sectors" else profile["wavefronts"]
    return total / profile["blocks"]


def has_waste(sample: Sample, run: Run) -> bool:
    if (profile := run["profile"]) is None:
        return False
    if sample.cost == "sectors":
        return profile["sectors"] > profile["ideal_sectors"]
    return profile["wavefronts"] > profile["ideal_wavefronts"]


def evidence(sample: Sample, entry: Entry) -> list[str]:
    """The ways in which the GPU showed the faulty version's fault."""
    faulty = entry["faulty"]
    if is_only_slow(sample):
        return ["Nsight Compute"] if has_waste(sample, faulty) else []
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
    if is_only_slow(sample):
        if has_waste(sample, mended):
            yield f"the mended version has {'uncoalesced accesses' if sample.cost == 'sectors' else 'bank conflicts'}"
        if faulty["output"] != "ok" or alarms(sample, faulty):
            yield "the faulty version should be only slow, but is wrong on the GPU"
    if not evidence(sample, entry) and not sample.unconfirmed:
        yield "the GPU showed no fault in the faulty version"
